from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from json import dumps
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from predictors.folds import Step
from predictors.methods import NAMES
from telerehab.studies.running import Refused, run_study


class Command(BaseCommand):
    help = "Fits and validates an outcome model on a CSV, TSV or xlsx table. It needs no server."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--outcome", required=True, metavar="COLUMN", help="what to predict")
        parser.add_argument("--predictors", default="", metavar="A,B", help="by default, every fit column")
        parser.add_argument("--method", choices=NAMES, default="best")
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        parser.add_argument("--report", type=Path, metavar="FILE.html", help="write a page with plots")
        parser.add_argument("--predict", type=Path, metavar="FILE", help="a table of patients to predict for")
        parser.add_argument("--out", type=Path, metavar="FILE.csv", help="where their predictions go")

    def handle(self, *, predictors: str, json: bool, **options: Any) -> None:
        if bool(options["predict"]) != bool(options["out"]):
            raise CommandError("--predict and --out go together.")
        try:
            result = run_study(
                predictors=[name for name in predictors.split(",") if name.strip()],
                progress=_progress_bar,
                **{name: options[name] for name in ("file", "outcome", "method", "report", "predict", "out")},
            )
        except Refused as refusal:
            raise CommandError(refusal) from None
        self.stdout.write(dumps(result.as_json()) if json else result.as_text())


def _progress_bar(steps: Sequence[Step], label: str, /) -> Iterable[Step]:
    return tqdm(steps, label, leave=False, disable=None)  # None: only on a terminal
