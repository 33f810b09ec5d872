from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from telerehab.commands import archive
from telerehab.commands.base import PlainCommand, new_file


class Command(PlainCommand):
    help = "Writes every clinic's data to one file, as it was at one moment. The server may be running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip")

    def handle(self, *, file: Path, **_: Any) -> None:
        with new_file(file) as output:
            rows = archive.write(output)
        self.stdout.write(f"Wrote {rows:,} rows to {file}. It holds patient data, and is not encrypted.")
