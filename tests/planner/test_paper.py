"""The worked numbers and rules of Solana et al. (2014)."""

from collections import Counter
from datetime import UTC, datetime
from fractions import Fraction

import pytest

from planner import ita, norms
from planner.difficulty import Execution
from planner.experience import Course, TaskScores, improvement_scores, usage_scores
from planner.profiles import FUNCTIONS, SUBFUNCTIONS, complete, improved
from planner.ranges import range_of
from planner.sessions import fill, sessions_to_plan
from planner.suitability import Weights, clinical_score, rank
from tests.planner.samples import BINGO, task_named

FLAT = dict.fromkeys(SUBFUNCTIONS, 2)


@pytest.mark.parametrize("attention", [(2, 4, 3), (3, 2, 3), (3, 3, 1), (4, 0, 3), (4, 1, 1)])
def test_bingo_earns_a_clinical_score_of_19(attention):
    assert clinical_score(BINGO, FLAT | dict(zip(FUNCTIONS["attention"], attention, strict=True))) == 19


def test_global_suitability_is_the_weighted_sum():
    profile = FLAT | {"sustained_attention": 3, "selective_attention": 2, "divided_attention": 3}
    [rated] = rank([BINGO], profile=profile, scores={"bingo": TaskScores(3, 2.5)}, weights=Weights(), seed=0)
    assert rated.suitability == 3 + 2.5 + 0.25 * 19


def test_bingo_has_thirty_configurations_in_four_quartiles():
    quartiles = [ita.difficulty_quartile(BINGO, number).tolist() for number in (1, 2, 3, 4)]
    assert sorted(each for quartile in quartiles for each in quartile) == list(range(30))
    assert [len(each) for each in quartiles] == [7, 8, 7, 8]
    assert [(min(BINGO.weights[q]), max(BINGO.weights[q])) for q in quartiles] == [
        (0, 2),
        (2, 3),
        (4, 5),
        (5, 7),
    ]


@pytest.mark.parametrize(
    ("correct", "total", "expected"),
    [(13, 20, "therapeutic"), (17, 20, "therapeutic"), (6499, 10000, "infra"), (8501, 10000, "supra")],
)
def test_the_range_includes_its_bounds_and_ignores_rounding(correct, total, expected):
    assert range_of(correct, total) == expected


@pytest.mark.parametrize(
    ("pre", "mers", "level", "quartile"),
    [
        (3, None, 3, 2),
        (3, 64, 4, 1),
        (3, 65, 2, 3),
        (3, 85, 2, 3),
        (3, 86, 1, 4),
        (4, 10, 4, 1),
        (1, 99, 0, 4),
    ],
)
def test_mers_moves_the_pre_level(pre, mers, level, quartile):
    assert ita.level(pre, mers and Fraction(mers, 100)) == level
    assert ita.quartile_for(level) == quartile


def test_mers_counts_only_earlier_blocks():
    at = datetime(2027, 1, 1, tzinfo=UTC)
    history = [Execution(BINGO, 0, 10, 20, at, session=10), Execution(BINGO, 0, 20, 20, at, session=11)]
    policy = ita.Ita(FLAT, history, seed=1)
    assert [policy.setting(BINGO, session).reasons["mers"] for session in (10, 11, 20, 21)] == [
        None,
        50,
        50,
        75,
    ]


def test_usage_is_the_quartile_of_executions():
    counts = dict(zip("abcdefghi", [0, 1, 2, 3, 4, 5, 6, 7, 8], strict=True))
    assert usage_scores(counts) == dict(zip("bcdefghi", [1, 1, 2, 2, 3, 3, 4, 4], strict=True))
    assert usage_scores({"a": 1, "b": 5, "c": 5, "d": 9}) == {"a": 1, "b": 3, "c": 3, "d": 4}


def test_improvement_is_shrunk_toward_the_cluster():
    better = dict.fromkeys(SUBFUNCTIONS, 1)
    courses = [Course(FLAT, better, {"good"})] * 5 + [Course(FLAT, FLAT, {"poor"})] * 5
    scores = improvement_scores(courses, dict.fromkeys(["good", "poor", "untried"], "planning"))
    assert scores == pytest.approx({"good": 3, "poor": 1, "untried": 2})


def test_improvement_weighs_the_own_subfunction_against_other_functions():
    courses = [Course(FLAT, FLAT | {"planning": 1}, {"towers", "bingo"})]
    scores = improvement_scores(
        courses, {"towers": "planning", "bingo": "sustained_attention"}, own_share=0.75
    )
    assert scores == pytest.approx({"towers": 3, "bingo": 1})


def test_a_session_draws_3_2_2_1_round_and_round():
    tasks = [task_named(f"t{number}", minutes=5) for number in range(95)]
    ranking = rank(tasks, profile=FLAT, scores={}, weights=Weights(), seed=1)
    assert Counter(each.quartile for each in ranking) == {1: 24, 2: 24, 3: 24, 4: 23}
    assert [each.quartile for each in fill(ranking, minutes=60, seed="s")] == [
        1,
        1,
        1,
        2,
        2,
        3,
        3,
        4,
        1,
        1,
        1,
        2,
    ]


@pytest.mark.parametrize(
    ("planned", "unfinished", "total", "expected"),
    [
        (0, 0, 60, range(1, 11)),
        (10, 4, 60, []),
        (10, 3, 60, range(11, 21)),
        (10, 0, 12, [11, 12]),
        (12, 1, 12, []),
    ],
)
def test_blocks_hold_ten_sessions(planned, unfinished, total, expected):
    assert list(sessions_to_plan(planned=planned, unfinished=unfinished, total=total)) == list(expected)


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        (FLAT, False),
        (FLAT | {"planning": 1}, True),
        (FLAT | {"planning": 0, "visual_memory": 3}, False),
        (FLAT | {"planning": 0, "inhibition": 3}, True),
        ({"planning": 1}, True),
    ],
)
def test_improved_means_one_function_better_and_none_worse(post, expected):
    assert improved(FLAT, post) is expected


def test_improvement_is_unknown_when_nothing_was_rated_twice():
    assert improved({"planning": 3}, {"inhibition": 0}) is None


@pytest.mark.parametrize(
    ("z", "rating"),
    [(2, 0), (-1, 0), (-1.01, 1), (-1.5, 1), (-2, 2), (-3, 3), (-3.01, 4), ((0.7 - 1) / 0.2, 1)],
)
def test_z_scores_become_ratings(z, rating):
    assert norms.rating(z) == rating


def test_untested_is_estimated_and_never_zero():
    profile = complete({"visual_memory": 4, "verbal_memory": 3, "planning": 2})
    assert (profile["working_memory"], profile["inhibition"], profile["divided_attention"]) == (3.5, 2, 3)
