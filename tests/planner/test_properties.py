import itertools
import random
from collections import Counter
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from planner import clustering
from planner.ita import Ita
from planner.mixture import cluster_of, memberships
from planner.profiles import FUNCTION_OF, SUBFUNCTIONS, complete
from planner.schedule import planned_days
from planner.sessions import fill
from planner.suitability import Weights, rank
from planner.tasks import NoSuchConfiguration, Task
from tests.planner.samples import any_task, parameter, task_named

profiles = st.dictionaries(st.sampled_from(SUBFUNCTIONS), st.integers(0, 4), min_size=1).map(complete)


@given(st.lists(st.integers(1, 70), max_size=30), st.integers(5, 90), profiles, st.integers())
def test_a_session_is_full_varied_and_reproducible(lengths, minutes, profile, seed):
    tasks = [task_named(f"t{index}", minutes=length) for index, length in enumerate(lengths)]

    def draw(tasks):
        ranking = rank(tasks, profile=profile, scores={}, weights=Weights(), seed=seed)
        return [each.task for each in fill(ranking, minutes=minutes, seed=str(seed))]

    drawn = draw(tasks)
    left = minutes - sum(task.minutes for task in drawn)
    possible = [task for task in tasks if task.minutes <= minutes]
    unused = [task for task in possible if task not in drawn]
    assert left >= 0
    assert all(task.minutes > left for task in unused or possible)
    assert not unused or len(set(drawn)) == len(drawn)
    assert draw(tasks[::-1]) == drawn


@given(any_task)
def test_configurations_and_values_convert_both_ways(task):
    assert [task.configuration_of(task.values_of(each)) for each in range(task.size)] == list(
        range(task.size)
    )


def test_true_is_not_one_but_three_is_three_point_zero():
    task = Task("t", 1, "planning", 5, {}, (parameter("n", [1, 3]),))
    assert task.configuration_of({"n": 3.0}) == 1
    with pytest.raises(NoSuchConfiguration):
        task.configuration_of({"n": True})


@given(any_task, profiles, st.integers(1, 60))
def test_a_relaunch_moves_the_right_way_whenever_it_can(task, profile, session):
    setting = Ita(profile, [], seed=1).setting(task, session)
    levels = task.levels[setting.configuration]
    assert (setting.easier is None) == (setting.configuration == 0)
    assert (setting.harder is None) == (setting.configuration == task.size - 1)
    assert setting.easier is None or (task.levels[setting.easier] <= levels).all()
    assert setting.harder is None or (task.levels[setting.harder] >= levels).all()


@given(st.dates(date(2020, 1, 1), date(2030, 1, 1)), st.integers(1, 7))
def test_each_week_has_its_sessions(starts_on, per_week):
    days = itertools.islice(
        planned_days(starts_on=starts_on, per_week=per_week, earliest=date.min), 4 * per_week
    )
    assert Counter((day - starts_on).days // 7 for day in set(days)) == dict.fromkeys(range(4), per_week)


def cohort(size, seed):
    draw = random.Random(seed)
    return [
        {
            name: (3 if FUNCTION_OF[name] == worst else 1) + draw.choice([-1, 0, 0, 0, 1])
            for name in SUBFUNCTIONS
        }
        for worst in itertools.islice(itertools.cycle(["attention", "memory", "executive"]), size)
    ]


def test_em_finds_planted_groups_and_keeps_their_labels():
    patients = cohort(90, seed=1)
    first = clustering.fit(patients)
    labels = [cluster_of(first, each) for each in patients]
    assert len(first) == 3
    assert labels == labels[:3] * 30
    assert sum(memberships(first, patients[0]).values()) == pytest.approx(1)
    relabelled = [type(each)(each.label * 10, each.share, each.means, each.variances) for each in first]
    second = clustering.fit(cohort(150, seed=2), relabelled)
    assert [cluster_of(second, each) for each in patients] == [label * 10 for label in labels]


@pytest.mark.parametrize("patients", [cohort(1, 1), cohort(20, 1), cohort(1, 1) * 100])
def test_a_small_or_uniform_clinic_is_one_cluster(patients):
    [cluster] = clustering.fit(patients)
    assert min(cluster.variances) >= clustering.VARIANCE_FLOOR
