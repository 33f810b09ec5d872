from datetime import timedelta

import time_machine
from django.utils import timezone

from tests.driver import rated, settle


def needs(pages, query=""):
    rows = pages.open(query).html.select("table.worklist > tr")
    return [(row.th.a.text, row.select_one(".tag").text) for row in rows]


def test_needs_are_ranked_and_each_comes_from_what_happened(ward, pages):
    ended, ending, low, dropped = ward.treat(sessions=1), ward.treat(sessions=4), ward.treat(), ward.treat()
    ward.treat(auto_approve=False)
    ended.play()
    ending.play()
    low.play(3, correct=11)
    dropped.play(3)
    dropped.play(correct=7)

    assert needs(pages) == [
        ("P004", "Sudden drop"),
        ("P005", "Waiting for approval"),
        ("P003", "Low scores"),
        ("P002", "Plan running out"),
        ("P001", "POST due"),
    ]
    assert "Scored 35%, against a usual 75%" in pages.open("").text
    ended.assess("post", rated(1))
    settle("planning")
    assert ("P001", "POST due") not in needs(pages)


def test_silence_shows_with_no_event_and_a_snooze_ends(ward, pages):
    ward.treat()
    assert needs(pages) == []
    with time_machine.travel(timezone.now() + timedelta(days=8)) as clock:
        pages = type(pages)(ward.signed_in())
        assert needs(pages) == [("P001", "Gone silent")]
        pages.open("").click("Snooze")
        assert needs(pages) == []
        clock.shift(timedelta(days=3, minutes=1))
        pages = type(pages)(ward.signed_in())
        assert needs(pages) == [("P001", "Gone silent")]


def test_an_acknowledgement_survives_replanning_and_can_be_undone(ward, pages):
    case = ward.treat()
    case.play(3, correct=11)
    pages.open("").click("Acknowledge")
    case.play(correct=11)
    assert needs(pages) == []
    pages.open("?aside=yes").click("Restore")
    assert needs(pages) == [("P001", "Low scores")]


def test_bulk_approval_passes_over_a_block_that_has_changed(ward, pages):
    same, changed = ward.treat(auto_approve=False), ward.treat(auto_approve=False)
    page = pages.open("")
    ward.delete(f"items/{changed.items()[0]['id']}")

    page = page.click(
        "Approve ticked blocks", block=[box["value"] for box in page.html.select("[name=block]")]
    )

    assert "1 block is approved" in page.text
    assert "P002: The block's tasks have changed" in page.text
    assert (bool(same.next()), bool(changed.next())) == (True, False)


def test_the_caseload_is_filtered_by_therapist_state_and_search(ward, pages):
    colleague = ward.colleague()
    ward.admit(name="Ana Ibáñez").start()
    ward.admit(therapist=str(colleague.staff.id)).start()
    ward.admit()
    ward.post(f"{ward.treat().treatment}/pause")

    def listed(query):
        return sorted(each.text for each in pages.open(f"patients?{query}").html.select("table th a"))

    assert listed("") == listed("state=%00&therapist=nobody&page=x") == ["Ana Ibáñez", "P004"]
    assert listed(f"therapist={colleague.staff.id}") == ["P002"]
    assert listed("state=none") == ["P003"]
    assert listed("state=paused") == ["P004"]
    assert listed("q=IBANEZ+ána") == listed("q=p001") == ["Ana Ibáñez"]


def test_the_patients_of_a_therapist_who_has_left_are_everyones(ward, pages):
    leaver = ward.colleague().staff
    ward.admit(therapist=str(leaver.id)).start(auto_approve=False)
    assert needs(pages) == []
    ward.patch(f"staff/{leaver.id}", {"is_active": False})
    assert needs(pages) == [("P001", "Waiting for approval")]


def test_the_caseload_counts_sessions_begun(ward, pages):
    case = ward.treat()
    case.play(2)
    assert "2 / 60" in pages.open("patients").text
