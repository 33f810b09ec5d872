"""The adaptive model, on simulated runs whose truth is known."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from planner.adaptive.abilities import Abilities
from planner.adaptive.calibration import Calibration
from planner.adaptive.fitting import fit
from planner.adaptive.policy import Adaptive
from planner.difficulty import Execution, Wanted
from planner.profiles import SUBFUNCTIONS
from planner.tasks import Task
from tests.planner.samples import any_task, parameter, task_named

MODERATE = dict.fromkeys(SUBFUNCTIONS, 2)
START = datetime(2027, 1, 4, 10, tzinfo=UTC)
MAZE = task_named("maze", (8, 3))  # its second parameter does nothing
RECALL = task_named("recall", (8, 3), subfunction="visual_memory")


def logit(task, configuration, ability):
    return 3.2 + ability - 0.6 * task.levels[configuration][0]


def run(draw, task, configuration, ability, sitting, position=0, *, floor=0, trials=30):
    chance = floor + (1 - floor) / (1 + np.exp(-logit(task, configuration, ability) + draw.normal(0, 0.2)))
    at = START + timedelta(days=2 * sitting, minutes=7 * position)
    return Execution(task, configuration, int(draw.binomial(trials, chance)), trials, at)


def cohort(patients=25, sittings=6, **world):
    draw = np.random.default_rng(1)
    for ability in draw.normal(0, 0.5, patients):
        slots = [(sitting, position) for sitting in range(sittings) for position in range(4)]
        tasks = [MAZE, RECALL] * (len(slots) // 2)
        yield (
            MODERATE,
            [
                run(draw, task, int(draw.integers(task.size)), ability, *slot, **world)
                for task, slot in zip(tasks, slots, strict=True)
            ],
        )


@pytest.fixture(scope="module")
def calibration():
    return fit(cohort(), [MAZE, RECALL])


def setting(calibration, history, task=MAZE, ratings=MODERATE, fixed=None):
    return Adaptive(Abilities(ratings, history, calibration)).settings([Wanted(task, 1, 1, 0, fixed)])[0]


def treated(calibration, abilities, ratings=MODERATE, **world):
    """Plays the policy's own choices, with one true ability for each sitting."""
    draw, history = np.random.default_rng(2), []
    for sitting, ability in enumerate(abilities):
        chosen = setting(calibration, history, ratings=ratings).configuration
        history += [run(draw, MAZE, chosen, ability, sitting, position, **world) for position in range(4)]
    return history


def aim_error(calibration, history, ability, ratings=MODERATE):
    return abs(logit(MAZE, setting(calibration, history, ratings=ratings).configuration, ability) - 1.15)


def test_calibration_finds_real_costs_and_a_useless_parameter(calibration):
    summary = calibration.summary_of(MAZE)
    assert summary.costs["p0"] == pytest.approx(0.6 * np.arange(8), abs=0.35)
    assert summary.costs["p1"] == pytest.approx([0, 0, 0], abs=0.15)
    assert (summary.results, summary.guessing_floor < 5) == (300, True)


def test_spreads_are_learned(calibration):
    assert calibration.spreads["form"] < 0.15  # the cohort has none, and the starting value is 0.25
    assert calibration.spreads["execution"] == pytest.approx(0.2, abs=0.08)


def test_a_guessing_floor_is_learned():
    tasks = [MAZE, RECALL]
    draw = np.random.default_rng(3)
    patients = [
        (MODERATE, [run(draw, task, int(draw.integers(24)), ability, sitting, floor=0.5 * (task is MAZE))
                    for sitting in range(12) for task in tasks])
        for ability in draw.normal(-1, 1, 25)
    ]  # fmt: skip
    calibration = fit(patients, tasks)
    assert calibration.of(MAZE).floor > 0.3
    assert calibration.of(RECALL).floor < 0.05


def test_a_misleading_assessment_is_overcome_in_two_sittings(calibration):
    mild = dict.fromkeys(SUBFUNCTIONS, 0)
    assert aim_error(calibration, [], -1.5, mild) > 1.5
    assert aim_error(calibration, treated(calibration, [-1.5] * 2, mild), -1.5, mild) < 0.5


def test_a_sudden_setback_is_followed_within_two_sittings(calibration):
    assert aim_error(calibration, treated(calibration, [0.5] * 20 + [-1.3] * 2), -1.3) < 0.5


def test_one_fluke_barely_moves_a_settled_plan(calibration):
    history = treated(calibration, [0] * 15)
    assert aim_error(calibration, [*history[:-1], replace(history[-1], correct=0)], 0) < 0.5


def test_short_tasks_still_steer(calibration):
    assert aim_error(calibration, treated(calibration, [1.2] * 12, trials=5), 1.2) < 0.6


def test_one_subfunction_informs_another(calibration):
    before, after = (
        setting(calibration, history, RECALL, fixed=12) for history in ([], treated(calibration, [-1.5] * 3))
    )
    assert after.reasons["expected"]["score"] < before.reasons["expected"]["score"] - 15


def test_a_patients_own_runs_steer_without_any_calibration():
    assert aim_error(Calibration(), treated(Calibration(), [-1.5] * 4), -1.5) < 0.5


def test_the_ability_curve_shows_recovery_that_raw_scores_hide(calibration):
    history = treated(calibration, np.linspace(-1, 1, 20))
    curve = Abilities(MODERATE, history, calibration).curves()["planning"]
    early, late = (
        np.mean([each.correct / each.total for each in part]) for part in (history[8:24], history[-16:])
    )
    assert abs(late - early) < 0.12
    assert len(curve) == 20
    assert curve[-1].low > curve[0].high


def test_a_new_version_inherits_the_settings_that_it_shares(calibration):
    wider = Task("maze", 2, "planning", 7, {}, (parameter("p0", range(-2, 8)), parameter("p1", range(3))))
    both = fit(cohort(), [MAZE, RECALL, wider])
    same = {"p0": 6, "p1": 1}
    old, new = (
        setting(both, [], task, fixed=task.configuration_of(same)).reasons["expected"]
        for task in (MAZE, wider)
    )
    assert new["score"] == pytest.approx(old["score"], abs=3)


@pytest.mark.parametrize(("ability", "flag", "level"), [(-4, "too_hard", 0), (5, "too_easy", 7)])
def test_a_task_out_of_reach_is_flagged(calibration, ability, flag, level):
    chosen = setting(calibration, treated(calibration, [ability] * 5))
    assert (chosen.reasons["flag"], MAZE.levels[chosen.configuration][0]) == (flag, level)


def test_one_task_is_kept_where_all_are_too_hard(calibration):
    policy = Adaptive(Abilities(MODERATE, treated(calibration, [-4] * 5), calibration))
    fixed = task_named("fixed", ())
    assert policy.out_of_reach([MAZE, fixed]).keys() == {MAZE, fixed}
    assert len(policy.to_avoid([MAZE, fixed])) == 1


def test_a_calibration_survives_json(calibration):
    assert Calibration.from_json(json.loads(json.dumps(calibration.to_json()))) == calibration


@st.composite
def histories(draw):
    task, runs = draw(any_task), []
    for _ in range(draw(st.integers(0, 8))):
        total = draw(st.sampled_from([1, 2, 20, 300_000]))
        at = START + timedelta(hours=draw(st.sampled_from([0, 1, 50, 10**6])))
        runs.append(
            Execution(task, draw(st.integers(0, task.size - 1)), draw(st.integers(0, total)), total, at)
        )
    return task, runs


@given(histories(), st.randoms())
def test_any_history_gives_a_sound_setting_whatever_its_order(case, random):
    task, history = case
    calibration = fit([(MODERATE, history)], [task])
    chosen = setting(calibration, history, task)
    expected = chosen.reasons["expected"]
    assert setting(calibration, random.sample(history, len(history)), task) == chosen
    assert 0 <= expected["low"] <= expected["high"] <= 100
    assert chosen.easier is None or chosen.easier in task.beyond(chosen.configuration, harder=False)
    assert chosen.harder is None or chosen.harder in task.beyond(chosen.configuration, harder=True)
    json.dumps(calibration.to_json(), allow_nan=False)


def unmoved(calibration, correct, sittings):
    """A patient who scores the same whatever the setting. Returns their runs."""
    history = []
    for sitting in range(sittings):
        chosen = [(task, setting(calibration, history, task).configuration) for task in [MAZE, RECALL] * 2]
        at = START + timedelta(days=2 * sitting)
        history += [Execution(task, configuration, correct, 25, at) for task, configuration in chosen]
    return history


@pytest.mark.parametrize("learned", [False, True])
@pytest.mark.parametrize(("correct", "end"), [(0, 0), (4, 0), (25, MAZE.size - 1)])
def test_a_patient_beyond_reach_is_held_at_the_nearest_end(calibration, learned, correct, end):
    history = unmoved(calibration if learned else Calibration(), correct, sittings=7)
    assert {run.configuration for run in history[-12:]} == {end}


def test_a_few_odd_patients_cannot_turn_a_task_upside_down():
    patients = [(MODERATE, unmoved(Calibration(), correct, sittings=8)) for correct in (0, 5, 24, 25)]
    calibration = fit(patients, [MAZE, RECALL])
    for task in MAZE, RECALL, task_named("unplayed"):
        summary = calibration.summary_of(task)
        assert summary.easiest_score > summary.hardest_score


def test_one_odd_run_is_not_taken_for_a_setback(calibration):
    usual = [Execution(MAZE, 10, 30, 40, START + timedelta(days=2 * day)) for day in range(20)]
    odd = Execution(MAZE, 10, 4, 40, START + timedelta(days=40))
    assert setting(calibration, [*usual, odd], fixed=10).reasons["expected"]["score"] > 65


def test_tasks_that_nobody_played_cost_the_fit_nothing():
    unplayed = [task_named(f"task-{number}") for number in range(2000)]
    assert set(fit(cohort(patients=2), [replace(MAZE), *unplayed]).tasks) == {"maze/1", "recall/1"}
