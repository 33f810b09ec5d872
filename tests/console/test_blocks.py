from tests.console.pages import Pages
from tests.driver import settle


def review(pages, case):
    return pages.open(f"blocks/{case.blocks()[0]['id']}")


def tasks(case, number):
    return [item["task"] for item in case.sessions()[number - 1]["items"]]


def test_two_people_edit_one_block_and_replanning_loses_nothing(ward, pages):
    case = ward.treat(auto_approve=False)
    _, second, third, *rest = tasks(case, 2)
    mine, theirs = review(pages, case), review(Pages(ward.colleague().signed_in()), case)

    mine.click("Remove", "#session-2")
    theirs.click("Swap or set", "#session-2 details:nth-of-type(2)").click("Pin this setting", parameter_0=1)
    mine.click("Up", "#session-2 details:nth-of-type(3)")
    assert "has left the plan" in theirs.click("Pin", "#session-2").text
    assert "Review it again" in theirs.click("Approve block").text
    pinned = next(item for item in case.sessions()[1]["items"] if item["pinned"])
    settle("planning")
    review(pages, case).click("Approve block")
    case.play(correct=20)

    assert sorted(tasks(case, 2)) == sorted([second, third, *rest])
    assert [item["parameters"] for item in case.next()["items"] if item["id"] == pinned["id"]] == [
        pinned["parameters"]
    ]


def test_a_swap_an_exclusion_and_a_regeneration(ward, pages):
    case = ward.treat(auto_approve=False)
    unwanted = next(slug for slug in tasks(case, 1) if slug != "bingo")
    review(pages, case).click("Swap or set", "#session-3").click("Swap", task="bingo")
    pages.open(f"{case.path}/plan").click("Exclude", task=unwanted)
    assert unwanted not in [item["task"] for item in case.items()]
    settle("planning")
    before = [item["task"] for item in case.items()]

    review(pages, case).click("Regenerate")
    settle("planning")

    assert before != [item["task"] for item in case.items()]
    assert tasks(case, 3)[0] == "bingo"
    pages.open(f"{case.path}/plan").click("Allow again")
    assert ward.every(f"{case.path}/exclusions") == []


def test_a_wholly_manual_plan(ward, pages):
    case = ward.treat(auto_approve=False, difficulty_policy="manual")
    assert "Session 1 has no tasks yet" in review(pages, case).click("Approve block").text

    page = review(pages, case).click("Add a task").click("Add", task="towers")
    page = page.click("Add a task").click("Add", task="bingo").click("Copy to the empty sessions")
    settle("planning")
    assert "A therapist chose it" in page.text
    review(pages, case).click("Approve block")

    assert [tasks(case, number) for number in range(1, 11)] == [["towers", "bingo"]] * 10
    assert case.next()["number"] == 1


def test_each_policy_explains_its_level(ward, pages):
    assert "likeliest to score in the therapeutic range" in review(pages, ward.treat()).text
    assert (
        "impairment level 2 takes difficulty quartile 3"
        in review(pages, ward.treat(difficulty_policy="ita")).text
    )


def test_filling_a_gap_does_not_bring_back_what_a_therapist_removed(ward):
    case = ward.treat()
    first, second, excluded, *kept = case.sessions()[0]["items"]
    for item in first, second:
        ward.delete(f"items/{item['id']}")
    ward.put(f"{case.path}/exclusions/{excluded['task']}")
    settle("planning")
    assert not {first["task"], second["task"], excluded["task"]} & set(tasks(case, 1))
    assert len(tasks(case, 1)) <= len(kept) + 1
