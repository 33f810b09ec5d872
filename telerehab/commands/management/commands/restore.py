import zlib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import msgspec
from django.core.management import CommandError

from telerehab.commands import archive
from telerehab.commands.base import PlainCommand
from telerehab.commands.database import migrate


class Command(PlainCommand):
    help = "Fills an empty database from a backup, all or nothing. The backup may be from either database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, *, file: Path, **_: Any) -> None:
        try:
            with ZipFile(file) as backup:
                rows = archive.read(backup)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except (BadZipFile, KeyError, zlib.error, msgspec.DecodeError):
            raise CommandError(f"{file} is damaged, or is not a backup. Nothing was restored.") from None
        migrate()
        self.stdout.write(f"Restored {rows:,} rows.")
        self.stdout.write(
            "Before serving, list the erasures, withdrawals and revocations since, and do them again."
        )
