from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from tqdm import tqdm

from telerehab.clinics.audit import COMMAND
from telerehab.commands.base import ActionCommand, find_clinic
from telerehab.exchange.importing import run_import
from telerehab.exchange.kinds import KINDS
from telerehab.exchange.mapping import Mapping
from telerehab.tables.errors import TableError


class Command(ActionCommand):
    help = "Imports a CSV, TSV or xlsx file, all or nothing. Doing it again doubles nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=KINDS)
        parser.add_argument("file", type=Path)
        parser.add_argument("--clinic", required=True, metavar="NAME")
        parser.add_argument(
            "--mapping", type=Path, metavar="FILE.json", help="which column holds which field"
        )
        parser.add_argument("--dry-run", action="store_true", help="say what would change, and save nothing")

    def handle(
        self, *, kind: str, file: Path, clinic: str, mapping: Path | None, dry_run: bool, **_: Any
    ) -> None:
        try:
            chosen = Mapping.from_json(mapping.read_text("utf-8-sig")) if mapping else Mapping()
        except TableError as error:
            raise CommandError(error) from None
        except (OSError, UnicodeError) as error:
            raise CommandError(f"The mapping cannot be read: {error}") from None
        with tqdm(desc="Reading", unit=" rows", leave=False, disable=None) as bar:
            report = run_import(
                actor=COMMAND,
                clinic=find_clinic(clinic),
                kind=kind,
                file=file,
                mapping=chosen,
                dry_run=dry_run,
                progress=lambda rows: bar.update(rows - bar.n),
            )
        if report.unread:
            self.stdout.write(f"Columns not read: {', '.join(report.unread)}.")
        if report.errors:
            raise CommandError("\n".join(["Nothing was imported.", *report.errors]))
        counts = report.counts
        told = [f"{counts[name]:,} {name}" for name in ("added", "changed", "unchanged")]
        told += [f"{counts['patients']:,} new patients"] if counts["patients"] else []
        for change in report.changes:
            self.stdout.write(change)
        self.stdout.write(f"{report.rows:,} rows: {', '.join(told)}." + " Nothing was saved." * dry_run)
