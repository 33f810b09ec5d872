"""Real history, as it was published. docs/evidence.md credits the sources."""

from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone
from fhir.resources.R4B.bundle import Bundle

from telerehab.clinics.actions import begin_night
from tests.console.pages import Pages
from tests.driver import settle

DATA = Path(__file__).parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(
    not DATA.exists(), reason="the public data sets are not beside the repository"
)


def test_a_stroke_cohort_imports_trains_overnight_and_gives_predictions(files, time_machine):
    ward = files.ward
    outcome = {"name": "Arm at six months", "target": "fugl_meyer_arm", "phase": "m06"}
    ward.put("outcomes/arm", outcome | {"predictors": ["fugl_meyer_arm", "cahai", "age", "sex"]})
    ward.patch("outcomes/arm", {"method": "lasso"})
    settle()
    people = files.load(
        "patients",
        DATA / "specs/patients_Demographics_and_ClinicalScreening.xlsx",
        values={"gender": {"1": "male", "2": "female"}},
        constants={"consents_to_learning": True},
    )
    assert "240 added" in people
    columns = {"eval_time": "phase", "fuglmeyer": "fugl_meyer_arm"}
    assert "837 rows" in files.load("measurements", DATA / "specs/Clinical_Scales_all.csv", columns=columns)

    time_machine.move_to(timezone.now() + timedelta(days=1))
    begin_night(clinic=ward.clinic)
    settle()
    assert ward.get("outcomes/arm")["served"]["rows"] > 150
    [waiting] = ward.every("patients?reference=45")
    assert "Arm at six months" in Pages(ward.signed_in()).open(f"patients/{waiting['id']}").text
    bundle = Bundle.model_validate(ward.get(f"patients/{waiting['id']}/fhir"))
    assert bundle.entry[-1].resource.get_resource_type() == "RiskAssessment"


def test_fitabase_steps_import(files):
    told = files.load("steps", DATA / "steps/dailySteps_merged.csv", create_patients=True)
    assert told == "940 rows: 940 added, 0 changed, 0 unchanged, 33 new patients."
    days = files.exported("steps")
    assert (days[0], sum(day.endswith("False") for day in days)) == ("1503960366,2016-04-12,13162,True", 77)
