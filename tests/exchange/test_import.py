import pytest

from telerehab.outbox.models import Job
from telerehab.therapy.models import Clustering
from tests.driver import settle

RUNS = "reference,task,size,seconds,order,correct,incorrect,omitted,started_at\n"


def patients(files):
    return {each["reference"]: each for each in files.ward.every("patients")}


def test_references_keep_their_spelling(files):
    files.load("patients", "reference,age\n000417,50\n417,\n100000,61.8\n")
    assert {key: each["age"] for key, each in patients(files).items()} == {
        "000417": 50,
        "417": None,
        "100000": 61,
    }
    assert [line.split(",")[0] for line in files.exported("patients")] == ["000417", "100000", "417"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "windows-1252", "utf-16"])
def test_a_name_is_the_same_in_any_encoding(files, encoding):
    files.load("patients", "Reference;Name;Gender\r\nA;Ibáñez;F\r\n".encode(encoding))
    assert (patients(files)["A"]["name"], patients(files)["A"]["sex"]) == ("Ibáñez", "female")


def test_a_decimal_comma_is_not_a_thousands_separator(files):
    files.load(
        "measurements", "Ward 3\n\nreference;phase;walk_speed\nA;Admission;0,8\n;;\n", create_patients=True
    )
    assert files.exported("measurements") == ["A,admission,,walk_speed,0.8"]


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("patients", "reference,name\nA,Ana\n"),
        ("assessments", "reference,phase,date,planning\nA,PRE,2026-01-05,3\n"),
        ("measurements", "reference,fim_admission\nA,60\n"),
        ("steps", "reference,date,steps\nA,2026-01-05,900\n"),
        ("results", RUNS + "A,Bingo,4,3.5,Ordered,15,5,0,2026-10-25 02:30\n"),
        ("results", RUNS + "A,Bingo,4,3.5,Ordered,15,5,0,2026-10-25\n"),
        ("norms", "test,subfunction,mean,sd\nSpan,Working memory,7,2\n"),
        (
            "tasks",
            'slug,name,subfunction,minutes,parameters\nx,X,planning,5,"[{""name"":""a"",""values"":[1]}]"\n',
        ),
        ("measures", "code,name,levels\ngrip,Grip,weak | firm\n"),
    ],
)
def test_the_same_file_twice_adds_nothing_and_a_dry_run_saves_nothing(files, kind, content):
    files.ward.patch("clinic", {"time_zone": "Europe/Madrid"})
    before = files.exported(kind)
    assert "1 added" in files.load(kind, content, "--dry-run", create_patients=True)
    assert files.exported(kind) == before
    assert "1 added" in files.load(kind, content, create_patients=True)
    after = files.exported(kind)
    assert files.load(kind, content, create_patients=True) == "1 rows: 0 added, 0 changed, 1 unchanged."
    assert files.exported(kind) == after != before


def test_every_fault_is_named_at_once_and_nothing_is_saved(files):
    content = (
        "reference,phase,weight,smoker,date\nA,admission,999,no,\nB,admission,70,maybe,\n,admission,1,,\n"
    )
    content += "C,,70,,\nD,admission,70,,31/31/2026\nE,admission,70,,\nE,admission,71,,\nTotal,,1281,,\n"
    assert files.refusal("measurements", content, create_patients=True) == [
        "In row 2, column 'weight': weight must be a number from 10 to 400 kg.",
        "In row 3, column 'smoker': 'maybe' is not one of: no, yes.",
        "In row 4, column 'reference': A value is needed here.",
        "In row 5, column 'phase': A value is needed here.",
        "In row 6, column 'date': '31/31/2026' is not a date.",
        "In row 8, column 'weight': Row 7 gives another value for the same thing.",
        "In row 9: 'Total' looks like a summary of other rows, not a patient. Remove the row.",
    ]
    assert patients(files) == {}


def test_a_blank_is_never_zero(files):
    files.load("patients", "reference\nA\n")
    assert files.refusal("results", RUNS + "A,bingo,4,3,ordered,15,5,,2026-01-05\n") == [
        "In row 2, column 'omitted': A value is needed here."
    ]
    files.load("steps", "reference,date,steps\nA,2026-01-05,\nA,2026-01-06,0\n")
    assert files.exported("steps") == ["A,2026-01-06,0,False"]


def test_the_order_of_day_and_month_is_never_guessed(files):
    content = "reference,birth_date\nA,03/04/1960\n"
    assert "could be day-first or month-first" in files.refusal("patients", content)[0]
    files.load("patients", content, date_order="month-first")
    assert patients(files)["A"]["birth_date"] == "1960-03-04"
    assert "birth_date 1960-03-04 to birth_date 1960-04-03" in files.load(
        "patients", content + "B,25/04/1960\n"
    )


def test_a_misspelt_column_or_mapping_is_refused_and_an_unknown_column_is_named(files):
    assert files.refusal(
        "patients", "reference,diagnossis\nA,TBI\n", columns={"x": "age"}, constants={"y": 1}
    ) == [
        "The mapping names a column 'x' that the file lacks.",
        "There is no field 'y'.",
        "In column 'diagnossis': Is this diagnosis? Map the column to it, or to nothing.",
    ]
    assert files.load("patients", "reference,ward\nA,3\n").startswith("Columns not read: ward.")


def test_a_file_neither_blanks_a_value_nor_overrules_consent(files):
    case = files.ward.admit(reference="A", name="Ana")
    files.ward.patch(case.path, {"consents_to_learning": False})
    files.load("patients", "reference,name\nA,\nB,\n", constants={"consents_to_learning": True})
    assert [(each["name"], each["consents_to_learning"]) for each in patients(files).values()] == [
        ("Ana", False),
        ("", True),
    ]
    assert "withdrawn" in files.refusal("patients", "reference,consents_to_learning\nA,yes\n")[0]


def test_a_longitudinal_export_of_redcap(files):
    content = (
        "record_id,redcap_event_name,redcap_repeat_instrument,sex,limits___aphasia,limits___motor,"
        "history___diabetes,fim,scales_complete\n"
        "1,baseline_arm_1,,2,1,0,1,60,2\n1,week_12_arm_1,,,0,0,,95,2\n2,baseline_arm_2,,1,0,0,0,,0\n"
    )
    files.load("patients", content, values={"sex": {"1": "male", "2": "female"}})
    files.load("measurements", content)
    assert [(each["sex"], each["limits"]) for each in patients(files).values()] == [
        ("female", ["aphasia"]),
        ("male", []),
    ]
    assert files.exported("measurements") == [
        "1,admission,,diabetes,yes",
        "1,admission,,fim,60.0",
        "1,week_12,,fim,95.0",
        "2,admission,,diabetes,no",
    ]


def test_wide_and_long_tables_say_the_same(files):
    files.load("norms", "test,subfunction,mean,sd\nSpan,working_memory,7,2\n")
    wide = "reference,phase,date,Planning,Span\nA,baseline,5 Jan 2026,3,4\n"
    long = "reference,phase,date,subfunction,rating,test,score\n"
    long += "A,pre,2026-01-05,planning,3,,\nA,pre,2026-01-05,,,Span,4\n"
    files.load("assessments", wide, create_patients=True)
    assert "1 unchanged" in files.load("assessments", long)
    files.load("measurements", "reference,FIM at admission,out\nA,60,90\n", columns={"out": "fim@discharge"})
    assert "2 unchanged" in files.load(
        "measurements", "reference,visit,measure,value\nA,baseline,FIM,60\nA,discharge,fim,90\n"
    )


def test_part_of_an_assessment_adds_to_the_rest(files):
    for column in "planning", "inhibition":
        files.load(
            "assessments", f"reference,phase,date,{column}\nA,pre,2026-01-05,3\n", create_patients=True
        )
    latest = files.ward.every(f"patients/{patients(files)['A']['id']}/assessments")[-1]
    assert latest["impairment"] == {"planning": 3, "inhibition": 3}


@pytest.mark.parametrize(
    "content",
    [
        "ActivityDay,StepTotal\n4/13/2026,13162\n",
        "ActivityHour,StepTotal\n4/13/2026 12:00:00 AM,162\n4/13/2026 1:00:00 PM,13000\n",
        'Body\nDate,Weight,BMI,Fat\n"2026-04-13","70","22","0"\n\n'
        "Activities\nDate,Calories Burned,Steps,Distance\n"
        '"2026-04-13","2,100","13,162","8.5"\n\n'
        'Sleep\nStart Time,End Time\n"2026-04-13 1:00AM","2026-04-13 7:00AM"\n',
        "timestamp,steps\n2026-04-12T22:30:00Z,162\n2026-04-13T12:00:00Z,13000\n",
        "Date,Move Minutes count,Distance (m),Step count\n2026-04-12,,,\n2026-04-13,80,8500.25,13162\n",
    ],
    ids=["Fitabase", "Fitabase by the hour", "Fitbit", "Fitbit in UTC", "Google Fit"],
)
def test_steps_as_trackers_export_them(files, content):
    files.ward.admit(reference="A", time_zone="Europe/Madrid")
    files.load("steps", content, constants={"reference": "A"})
    assert files.exported("steps") == ["A,2026-04-13,13162,True"]


def test_one_import_causes_one_reclustering(files):
    rows = "".join(f"P{n},pre,2026-01-05,{n % 5}\n" for n in range(40))
    mapping = {"create_patients": True, "constants": {"consents_to_learning": "yes"}}
    files.load("assessments", "reference,phase,date,planning\n" + rows, **mapping)
    settle()
    assert Job.unscoped.get(kind="recluster").requested == 1
    assert sum(Clustering.unscoped.get().sizes.values()) == 40


def test_one_fault_in_many_rows_is_told_once(files):
    [fault] = files.refusal("patients", "reference,sex\n" + "".join(f"P{n},1\n" for n in range(30)))
    assert fault.startswith("In row 2, column 'sex'")
    assert fault.endswith("Also in rows 3, 4, 5, 6, 7, 8, 9, 10, 11, and 20 more.")


def test_a_count_with_a_thousands_point_is_never_taken_for_a_small_one(files):
    content = "reference,date,steps\nA,2026-01-05,12.000\n"
    assert "could be 12 or 12000" in files.refusal("steps", content, create_patients=True)[0]
    files.load("steps", content + "A,2026-01-06,8.120\n", create_patients=True)
    assert files.exported("steps") == ["A,2026-01-05,12000,True", "A,2026-01-06,8120,True"]


def test_hours_of_steps_cover_the_repeated_one_and_never_lower_a_day(files):
    files.ward.admit(reference="A", time_zone="Europe/Madrid")
    header = "reference,date,steps,worn\n"
    files.load(
        "steps", header + "A,2026-10-25 02:00,5,yes\nA,2026-10-25 02:00,7,yes\nA,2026-10-25 23:00,0,no\n"
    )
    files.load("steps", header + "A,2026-10-25 23:59,1,yes\n")
    assert files.exported("steps") == ["A,2026-10-25,12,True"]


def test_a_blank_does_not_turn_a_norm_upside_down(files):
    header = "test,subfunction,age_from,age_to,mean,sd,higher_is_better\nTMT,planning,0,59,30,9,no\n"
    assert "must agree" in files.refusal("norms", header + "TMT,planning,60,99,45,12,yes\n")[0]
    files.load("norms", header + "TMT,planning,60,99,45,12,\n")
    assert [each["higher_is_better"] for each in files.ward.every("norms")] == [False, False]


def test_a_task_keeps_what_has_no_column_and_ends_at_its_last_row(files):
    before = files.ward.get("tasks/bingo")
    rows = "bingo,Lotto,sustained_attention,7\nbingo,Bingo,sustained_attention,7\n"
    files.load("tasks", "slug,name,subfunction,minutes\n" + rows)
    assert files.ward.get("tasks/bingo") == before | {"version": 3}


def test_the_same_facts_in_another_form_are_not_doubled(files):
    run = "A,bingo,4,3,ordered,15,5,0,2026-01-05"
    assert "3 added" in files.load("results", f"{RUNS}{run}\n{run}\n{run} 10:00\n", create_patients=True)
    assert "1 unchanged" in files.load("results", f"id,{RUNS}77,{run} 10:00\n")
    files.load("measurements", "reference,fim@week_12\nA,60\n")
    files.load("measurements", "reference,visit,date,fim\nA,Week12,2026-01-05,60\n")
    files.load("measurements", "reference,visit,fim\nA,Week 12,60\n")
    assert files.exported("measurements") == ["A,week_12,2026-01-05,fim,60.0"]


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        ("measurements", "reference,phase,measure,value,unit\nA,admission,weight,180,lb\n", "recorded in kg"),
        (
            "measurements",
            "reference,date,fim_admission,fim_discharge\nA,2026-01-05,60,90\n",
            "several phases",
        ),
        ("assessments", "reference,phase,date,planning,scores.TMT\nA,pre,2026-01-05,1,90\n", "norms first"),
        ("results", RUNS + "A,bingo,4,3,ordered,15,5,0,2125-01-05\n", "in the future"),
        ("patients", "reference\na\n", "has a patient A"),
    ],
)
def test_what_could_be_misread_is_refused(files, kind, content, cause):
    files.ward.admit(reference="A")
    assert cause in files.refusal(kind, content)[0]


def test_labels_from_redcap_and_details_in_a_later_row(files):
    content = "Record ID,Event Name,Complete?,Age,Limits (choice=Aphasia),FIM,Complete?\n"
    content += "1,Baseline (Arm 1: Home),2,,,60,2\n1,Week 12 (Arm 1: Home),2,70,Checked,NA,2\n"
    files.load("measurements", content, create_patients=True)
    assert (patients(files)["1"]["age"], patients(files)["1"]["limits"]) == (70, ["aphasia"])
