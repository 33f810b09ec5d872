from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from telerehab.clinics.audit import COMMAND
from telerehab.commands.base import ActionCommand, find_clinic, new_file
from telerehab.exchange.exporting import EXPORTS, export
from telerehab.tables.writing import BYTE_ORDER_MARK, csv_text, write_workbook


class Command(ActionCommand):
    help = "Exports one kind of a clinic's data, as CSV or xlsx by the file's name."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=EXPORTS)
        parser.add_argument("file", type=Path)
        parser.add_argument("--clinic", required=True, metavar="NAME")
        parser.add_argument(
            "--pseudonymised", action="store_true", help="for research: consenting patients only"
        )

    def handle(self, *, kind: str, file: Path, clinic: str, pseudonymised: bool, **_: Any) -> None:
        if file.suffix.lower() not in (".csv", ".xlsx"):
            raise CommandError("Give a file name that ends in .csv or .xlsx.")
        workbook = file.suffix.lower() == ".xlsx"
        with new_file(file) as output:
            lines = export(
                actor=COMMAND,
                clinic=find_clinic(clinic),
                kind=kind,
                pseudonymised=pseudonymised,
                workbook=workbook,
            )
            if workbook:
                write_workbook(output, {kind: lines})
            else:
                output.write(BYTE_ORDER_MARK.encode())
                output.writelines(map(str.encode, csv_text(lines)))
        self.stdout.write(f"Wrote {file}.")
