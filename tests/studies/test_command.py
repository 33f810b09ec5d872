"""`telerehab study` on simulated tables. No test here may touch the database."""

import csv
import json
import random
import re
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from predictors.methods import lasso
from telerehab.studies import running
from telerehab.studies.choosing import choose
from telerehab.tables.reading import Table


def table(count=60, **more):
    chance = random.Random(0)
    rows = []
    for n in range(count):
        before = chance.randint(10, 60)
        row = {"patientID": f"{n:06}", "lipid": round(chance.uniform(1, 5), 1), "sex": chance.choice("FM")}
        row |= {"fim_baseline": before, "fim_w12": before + chance.randint(10, 20)}
        rows.append(row | {name: make(n, row) for name, make in more.items()})
    return rows


def save(name, rows, **dialect):
    with open(name, "w", newline="", encoding="utf-8") as file:  # noqa: PTH123
        csv.writer(file, **dialect).writerows([rows[0], *(row.values() for row in rows)])


def study(rows, *options, outcome="fim_w12"):
    save("in.csv", rows)
    call_command("study", "in.csv", "--outcome", outcome, *options)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Fitting(Exception):
    pass


@pytest.fixture
def cohort_of(monkeypatch):
    """Runs the command as far as the slow fit."""

    def stop(cohort, *_):
        raise Fitting(cohort)

    def run(*args, **options):
        with pytest.raises(Fitting) as stopped:
            study(*args, **options)
        return stopped.value.args[0]

    monkeypatch.setattr(running, "study", stop)
    return run


def test_a_number_is_validated_reported_and_predicted(capsys, tmp_path):
    rows = table(walk_w12=lambda n, row: row["fim_w12"] * 2, **{"<script>": lambda n, row: n % 3})
    rows[5]["fim_w12"] = ""
    new = [
        {"Lipid": "0,8", "SEX": "f", "FIM baseline": before, "<script>": 1, "Patient ID": reference}
        for reference, before in [("000417", 55), ("=1+1", 15), ("417", "NA")]
    ]
    save("new.csv", new, delimiter=";")
    study(rows, "--json", "--report", "r.html", "--predict", "new.csv", "--out", "out.csv")

    printed = capsys.readouterr()
    told = json.loads(printed.out)
    assert (told["rows"], told["method"], told["useful"], printed.err) == (59, "best", True, "")
    assert told["metrics"]["mae"] < 4
    assert told["metrics"]["r2"] > 0.8
    assert told["predictors"] == ["lipid", "sex", "fim_baseline", "<script>"]
    assert list(told["left_out"]) == ["patientID", "walk_w12"]
    assert "Rows left out because the outcome is empty: 1 of 60." in told["notes"]

    header, *lines = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert header == ["Patient ID", "prediction", "low", "high"]
    assert [line[0] for line in lines] == ["000417", "'=1+1", "417"]
    assert [float(line[1]) for line in lines[:2]] == pytest.approx([70, 30], abs=5)
    assert all(float(low) <= float(value) <= float(high) for _, value, low, high in lines)

    page = (tmp_path / "r.html").read_text()
    assert all(text in page for text in ["Useful", "The blend", "<circle", ".chart-grid {", "&lt;script&gt;"])
    assert not re.search(r"<script|src=|href=| style=", page)


def test_classes_get_a_summary_and_chances(capsys, tmp_path):
    rows = table(walks=lambda n, row: ["Yes", "yes ", "Yes"][n % 3] if row["fim_w12"] > 50 else "No")
    study(rows, "--predictors", "fim_baseline", "--predict", "in.csv", "--out", "out.csv", outcome="walks")
    assert re.search(r"Useful.*AUC\) +0\.9", capsys.readouterr().out, re.S)
    lines = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert (list(lines[0]), len(lines)) == (["patientID", "prediction", "p_No", "p_Yes"], 60)
    assert all((float(line["p_Yes"]) > 0.5) == (line["prediction"] == "Yes") for line in lines)


@pytest.mark.parametrize("classes", [("0", "1"), ("2", "10"), ("not walking", "ambulant"), ("poor", "good")])
def test_the_yes_like_class_is_second(cohort_of, classes):
    assert cohort_of(table(y=lambda n, row: classes[n % 2]), outcome="y").classes == list(classes)


def test_ids_dates_and_free_text_are_never_predictors(cohort_of):
    unfit = {
        "record_id": lambda n, row: n * n,
        "MRN": lambda n, row: 7 * n,
        "line": lambda n, row: n + 1,
        "tag": lambda n, row: f"K-{n * 13}",
        "seen": lambda n, row: f"{n % 5 + 1}/3/2026",
        "discharge_date": lambda n, row: 46000 + n % 9,
        "remark": lambda n, row: f"walked {n} metres",
    }
    named = ",".join([*unfit, "patient id", "lipid", "fim_w12"])
    assert cohort_of(table(**unfit), "--predictors", named).names == ["lipid"]


def test_only_what_is_known_beforehand_is_used_unless_named(cohort_of):
    rows = table(
        **dict.fromkeys(["fim_m06", "grip week 12", "fim_gain", "grip_w3", "walk_10m"], lambda n, row: n % 7)
    )
    cohort = cohort_of(rows)
    assert cohort.names == ["lipid", "sex", "fim_baseline", "grip_w3", "walk_10m"]
    assert cohort.baseline == "fim_baseline"
    assert cohort_of(rows, "--predictors", "fim_m06").names == ["fim_m06"]


@pytest.mark.parametrize(
    ("outcome", "earlier", "giveaway"),
    [
        ("walk_gain", "walk_admission", "walk_discharge"),
        ("walk_discharge", "walk_pre", "grip_follow_up"),
        ("walk_discharge", "walk_t0", "grip_post"),
        ("walk_m3", "walk_w6", "grip_w12"),
        ("walk_w12", "days_after_stroke", "grip_w12_left"),
        ("walk_admission", "age", "grip_w3"),
    ],
)
def test_names_that_give_the_outcome_away_are_left_out(cohort_of, outcome, earlier, giveaway):
    rows = [dict.fromkeys([outcome, earlier, giveaway], n % 7) for n in range(40)]
    assert cohort_of(rows, outcome=outcome).names == [earlier]


def test_a_time_that_cannot_be_ordered_is_used_with_a_warning(tmp_path):
    save("in.csv", table(grip_discharge=lambda n, row: n % 7))
    notes = choose(Table(tmp_path / "in.csv"), "fim_w12", []).notes
    assert [note.split()[0] for note in notes if "after the start" in note] == ["grip_discharge"]


def test_spellings_of_a_category_are_one(cohort_of):
    spellings = ["Total", "aidé", "aidé", "aide\u0301", "Aidé.", "Total"]
    rows = [{"help": spellings[n % 6], "fim_w12": n % 7} for n in range(60)]
    assert cohort_of(rows).predictors[0].levels == ["Total", "aidé"]


@pytest.mark.parametrize("name", ["Hospital no", "patient_name"])
def test_any_identifier_of_a_patient_keeps_their_rows_together(cohort_of, name):
    assert len(set(cohort_of(table(**{name: lambda n, row: f"P{n // 2}"})).patients)) == 30


def test_a_patients_rows_stay_together(cohort_of):
    assert cohort_of(table()).patients is None
    assert list(cohort_of(table(patientID=lambda n, row: f"P{n // 2:02}")).patients[:4]) == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (table(), ["--outcome", "fim_12"], "no column 'fim_12'. Did you mean 'fim_w12'"),
        (table(), ["--predictors", "lipids"], "Did you mean 'lipid'"),
        (table(), ["--predictors", "patientID"], "No column can be a predictor.*identifier"),
        (table(fim_w12=lambda n, row: 5), [], "constant"),
        (table(fim_w12=lambda n, row: ""), [], "outcome is empty"),
        (
            table(patientID=lambda n, row: "Total" if n == 59 else n),
            [],
            "row 61: 'Total' looks like a summary",
        ),
        (table(12), [], "Too few patients"),
        (table(patientID=lambda n, row: n % 4), [], "Too few patients have the outcome: 4"),
        (table(age=lambda n, row: "old" if n == 7 else 60 + n % 9), [], "row 9, column 'age': 'old' is not"),
        (table(), ["--predict", "in.csv"], "go together"),
        (table(), ["--predict", "absent.csv", "--out", "o.csv"], "absent.csv: The file cannot be read"),
        (table(), ["--predict", "in.csv", "--out", "./in.csv"], "would overwrite"),
        (table(), ["--report", "absent/r.html"], "no folder absent"),
        (table(), ["--report", "."], "cannot be written"),
    ],
)
@pytest.mark.usefixtures("cohort_of")
def test_a_refusal_is_one_line_and_comes_before_the_fit(rows, options, message):
    with pytest.raises(CommandError, match=message) as refusal:
        study(rows, *options)
    assert "\n" not in str(refusal.value)


def test_the_validation_says_when_it_used_a_sample(capsys, monkeypatch):
    monkeypatch.setattr(lasso, "METHOD", replace(lasso.METHOD, most_rows=40))
    study(table(), "--method", "lasso", "--json")
    told = json.loads(capsys.readouterr().out)
    assert (told["rows"], told["validation"]) == (60, "Nested leave-one-out, on a sample of 40 rows")
