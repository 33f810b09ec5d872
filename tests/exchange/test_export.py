import csv
import io
import json
from datetime import UTC, date, datetime

import pytest
from fhir.resources.R4B.bundle import Bundle
from openpyxl import load_workbook

from telerehab.exchange.exporting import EXPORTS
from tests.driver import BINGO, Ward, run_of, settle

IN_ORDER = ["tasks", "norms", "measures", "patients", "assessments", "measurements", "steps", "results"]


@pytest.fixture
def case(bingo_ward):
    """A patient with some of everything, much of it awkward."""
    ward = bingo_ward
    ward.put(
        "norms/Digit span, back", {"bands": [{"subfunction": "working_memory", "mean": -1.5, "sd": 1.234}]}
    )
    ward.put("measures/grip", {"name": "=Grip", "levels": ["-", "+", "NA"]})
    details = {
        "name": "=1+1 Ibáñez",
        "birth_date": "1960-04-03",
        "limits": ["aphasia", "motor"],
        "diagnosis": "Rare",
    }
    case = ward.admit(reference="000417", time_zone="Pacific/Auckland", sex="female", **details).start()
    ward.admit(reference="417", age=0, consents_to_learning=False)
    post = {"phase": "post", "taken_on": datetime.now(UTC).date().isoformat()}
    ward.post(
        f"{case.path}/assessments",
        post | {"scores": {"Digit span, back": -3.5}, "impairment": {"planning": 0}},
    )
    case.measure("admission", "2026-01-05", walk_speed=1.234, grip="-", weight=70)
    case.measure("week_12", grip="NA")
    ward.post(f"{case.path}/steps", [{"date": "2026-01-05", "steps": 0, "worn": True}])
    first, second, third, *_ = case.next()["items"]
    runs = run_of(first), run_of(second, at=datetime(1970, 1, 1, tzinfo=UTC)), run_of(third, abandoned=True)
    case.upload(*runs)
    ward.post(f"{case.path}/results/{runs[0]['id']}/void", {"reason": "@a relative"})
    ward.put("tasks/bingo", BINGO | {"minutes": 5, "unsuitable_for": ["neglect"]})
    ward.put("tasks/old", BINGO | {"parameters": []})
    ward.delete("tasks/old")
    settle()
    return case


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_each_kind_comes_back_the_same_in_an_empty_clinic(files, files_of, case, suffix):
    other = files_of(Ward("Empty", only_bingo=True))
    for kind in IN_ORDER:
        path = files.export(kind, suffix=suffix)
        other.load(kind, path)
        assert other.exported(kind) == files.exported(kind) != []
        assert ": 0 added, 0 changed" in files.load(kind, path)

    def seen(ward, what):
        [patient] = ward.every("patients?reference=000417")
        rows = ward.every(f"patients/{patient['id']}/{what}")
        return [
            {key: value for key, value in row.items() if key not in ("id", "item", "received_at")}
            for row in rows
        ]

    for what in "assessments", "results", "steps":
        assert seen(other.ward, what) == seen(files.ward, what)


def test_text_stays_text_and_numbers_numbers_in_a_complete_copy(bingo_ward, case):
    client = bingo_ward.signed_in()
    client.post(f"/{case.path}/notes", {"text": "=1+1"})
    book = load_workbook(io.BytesIO(client.post(f"/{case.path}/copy").getvalue()))
    assert (book["notes"]["D2"].value, book["notes"]["D2"].data_type) == ("=1+1", "s")
    assert -3.5 in list(book["assessments"].values)[-1]
    assert {row[0] for sheet in book for row in sheet.values} == {"reference", "000417"}
    assert [sheet.title for sheet in book if sheet.max_row == 1] == [
        "predictions",
        "needs",
        "exclusions",
        "app problems",
    ]


def test_a_pseudonymised_export_names_nobody_and_keeps_intervals(files, case):
    tables = {
        kind: list(csv.DictReader(files.export(kind, "--pseudonymised").read_text("utf-8-sig").splitlines()))
        for kind, spec in EXPORTS.items()
        if spec.of_patients
    }
    assert len({row["reference"] for rows in tables.values() for row in rows}) == 1
    text, today = json.dumps(tables, ensure_ascii=False), datetime.now(UTC).date()
    secrets = ["000417", "Ibáñez", "1960-", "Rare", "Auckland", "relative", "2026-01-05", case.treatment[11:]]
    assert [each for each in [*secrets, case.results()[0]["id"]] if each in text] == []
    assert tables["patients"][0]["age"] == "65"
    steps, assessed = tables["steps"][0]["date"], tables["assessments"][0]["taken_on"]
    assert date.fromisoformat(assessed) - date.fromisoformat(steps) == today - date(2026, 1, 5)


def test_the_bundle_is_valid_fhir(bingo_ward, case):
    reply = bingo_ward.send("GET", f"{case.path}/fhir")
    assert reply["Content-Type"] == "application/fhir+json"
    resources = [entry.resource for entry in Bundle.model_validate_json(reply.content).entry]
    assert {each.get_resource_type() for each in resources} == {"Patient", "Observation", "CarePlan"}
    [weight] = [each for each in resources[1:-1] if each.code.coding[0].code == "29463-7"]
    assert (weight.valueQuantity.value, weight.valueQuantity.code) == (70, "kg")
    assert {each.subject.reference for each in resources[1:]} == {f"urn:uuid:{case.id}"}
