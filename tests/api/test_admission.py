import pytest

from tests.driver import BINGO, rated

NORMS = {
    "trails-b": [
        {"subfunction": "flexibility", "age_to": 59, "mean": 60, "sd": 20, "higher_is_better": False},
        {"subfunction": "flexibility", "age_from": 60, "mean": 90, "sd": 20, "higher_is_better": False},
    ],
    "switching": [{"subfunction": "flexibility", "education_from": 9, "mean": 10, "sd": 2}],
}


@pytest.fixture
def assess(bingo_ward):
    for test, bands in NORMS.items():
        bingo_ward.put(f"norms/{test}", {"bands": bands})

    def post(patient, expect=201, **body):
        path = bingo_ward.admit(**patient).path
        return bingo_ward.post(
            f"{path}/assessments", {"phase": "pre", "taken_on": "2026-06-01", **body}, expect=expect
        )

    return post


@pytest.mark.parametrize(
    ("patient", "z", "rating"),
    [({"age": 40}, -2.5, 3), ({"birth_date": "1966-06-01"}, -1, 0), ({"birth_date": "1966-06-02"}, -2.5, 3)],
)
def test_scores_are_normalised_by_age_on_the_day(assess, patient, z, rating):
    row = assess(patient, scores={"trails-b": 110})
    assert (row["z_scores"], row["impairment"]) == ({"trails-b": z}, {"flexibility": rating})


def test_a_subfunction_is_the_mean_z_of_its_tests_under_the_clinics_cutoffs(bingo_ward, assess):
    patient, scores = {"age": 40, "education_years": 12}, {"trails-b": 110, "switching": 9}
    assert assess(patient, scores=scores)["impairment"] == {"flexibility": 1}
    bingo_ward.patch("clinic", {"cutoffs": [-0.5, -1, -2, -3]})
    assert assess(patient, scores=scores, impairment={"planning": 4})["impairment"] == {
        "flexibility": 2,
        "planning": 4,
    }


@pytest.mark.parametrize(
    ("patient", "body", "cause"),
    [
        ({}, {"scores": {"trails-b": 1}}, "birth_date or age"),
        ({"age": 40}, {"scores": {"switching": 1}}, "education_years"),
        ({"education_years": 4}, {"scores": {"switching": 1}}, "no band"),
        ({}, {"scores": {"other": 1}}, "no norms for 'other'"),
        ({}, {}, "at least one"),
        ({}, {"impairment": rated(1), "phase": "post"}, "before the PRE"),
        ({}, {"impairment": rated(1), "phase": "mid"}, "one of: pre, post"),
        ({}, {"impairment": {"memory": 1}}, "'memory' is not one of"),
        ({}, {"impairment": {"planning": 5}}, "impairment.planning"),
        ({}, {"impairment": rated(1), "taken_on": "2999-01-01"}, "future"),
    ],
)
def test_an_assessment_says_what_it_lacks(assess, patient, body, cause):
    assert cause in assess(patient, expect=400, **body)["detail"]


def test_overlapping_norms_are_refused_and_the_old_ones_stay(bingo_ward, assess):
    assert (
        "overlap" in bingo_ward.put("norms/trails-b", {"bands": NORMS["switching"] * 2}, expect=400)["detail"]
    )
    assert len(bingo_ward.every("norms")) == 3


def test_untested_subfunctions_are_shown_as_estimated(bingo_ward):
    profile = bingo_ward.get(bingo_ward.admit({"visual_memory": 3}).path + "/profile")
    assert (profile["impairment"], len(profile["estimated"])) == (rated(3), 10)


def test_references_are_text_and_unique_in_a_clinic(bingo_ward, other_ward):
    for reference in ("000417", "417"):
        row = bingo_ward.post("patients", {"reference": reference})
        assert (row["reference"], row["time_zone"], row["consents_to_learning"]) == (reference, "UTC", False)
    assert list(bingo_ward.post("patients", {"reference": "417"}, expect=409)["errors"]) == ["reference"]
    other_ward.post("patients", {"reference": "417"})
    assert len(bingo_ward.every("patients?reference=417")) == 1


@pytest.mark.parametrize(
    ("details", "field"),
    [
        ({"time_zone": "Mars/Olympus"}, "time_zone"),
        ({"birth_date": "2999-01-01"}, "birth_date"),
        ({"age": 400}, "age"),
        ({"consent_to_learning": True}, "consent_to_learning"),
        ({"name": "a\0"}, "name"),
    ],
)
def test_a_bad_patient_gets_a_problem_that_names_the_field(bingo_ward, details, field):
    reply = bingo_ward.send("POST", "patients", {"reference": "1", **details})
    assert (reply.status_code, reply["Content-Type"]) == (400, "application/problem+json")
    assert list(reply.json()["errors"]) == [field]


def test_a_treatment_needs_a_pre_assessment(bingo_ward):
    patient = bingo_ward.post("patients", {"reference": "1"})
    problem = bingo_ward.post(f"patients/{patient['id']}/treatments", {"starts_on": "2027-01-01"}, expect=400)
    assert "PRE" in problem["detail"]


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ([{"name": "a", "values": []}], "from 1 to 100"),
        ([{"name": "a", "values": [1, 1.0]}], "twice"),
        ([{"name": "a", "values": [[1]]}], "a value is"),
        ([{"name": "a", "values": [1, 2], "weights": [1]}], "one weight"),
        ([{"name": "a", "values": [1, 2], "weights": [1, 0]}], "easiest first"),
        ([{"name": "a", "values": [1]}] * 2, "same name"),
        ([{"name": name, "values": list(range(30))} for name in "abc"], "27,000"),
        ([{"values": [1]}], "parameters.0.name"),
    ],
)
def test_bad_parameters_are_refused_and_the_task_stays(bingo_ward, parameters, cause):
    assert cause in bingo_ward.put("tasks/bingo", BINGO | {"parameters": parameters}, expect=400)["detail"]
    assert bingo_ward.get("tasks/bingo")["version"] == 1


def test_a_task_can_be_fetched_and_put_back_unchanged(ward):
    task = ward.get("tasks/bingo")
    assert ward.put("tasks/bingo", task) == task
