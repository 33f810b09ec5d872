from dataclasses import replace
from statistics import fmean

from hypothesis import given
from hypothesis import strategies as st

from planner import clustering
from planner.mixture import cluster_of
from planner.profiles import SUBFUNCTIONS, complete, improved
from planner.tasks import Parameter, Task
from telerehab.demo.simulator import KINDS, simulate_patient

PEOPLE = [simulate_patient(str(number)) for number in range(200)]


def task_of(shape):
    parameters = tuple(Parameter(f"p{n}", tuple(range(k)), tuple(range(k))) for n, k in enumerate(shape))
    return Task("drill", 1, "visual_memory", 5, {}, parameters)


def mean_score(people, configuration, **conditions):
    task = task_of([10])
    runs = [each.play(task, configuration, **{"session": 1, **conditions}) for each in people]
    return fmean(run.correct / sum(run) for run in runs)


@given(seed=st.text(max_size=5), shape=st.lists(st.integers(1, 4), min_size=1, max_size=3), data=st.data())
def test_any_patient_can_be_rated_and_play_any_configuration_reproducibly(seed, shape, data):
    task, session = task_of(shape), data.draw(st.integers(1, 1000))
    configuration = data.draw(st.integers(0, task.size - 1))
    counts = simulate_patient(seed).play(task, configuration, session=session)
    assert counts == simulate_patient(seed).play(task, configuration, session=session)
    assert min(counts) >= 0
    assert sum(counts) >= 20
    ratings = simulate_patient(seed).ratings_after(session)
    assert set() < ratings.keys() <= set(SUBFUNCTIONS)
    assert set(ratings.values()) <= {0, 1, 2, 3, 4}


def test_scores_fall_with_difficulty_impairment_and_setbacks():
    mild, severe = ([each for each in PEOPLE if each.kind == kind] for kind in ("mild", "severe"))
    assert mean_score(PEOPLE, 0) > mean_score(PEOPLE, 9) + 0.3
    assert mean_score(mild, 5) > mean_score(severe, 5) + 0.2
    assert mean_score(PEOPLE, 5) > mean_score(PEOPLE, 5, setback=2) + 0.2


def test_pace_shows_in_early_scores_and_at_post():
    fast, still = ([replace(each, pace=pace) for each in PEOPLE] for pace in (1, 0))
    assert mean_score(fast, 5, session=5) > mean_score(still, 5, session=5) + 0.1
    shares = [
        fmean(improved(p.ratings_after(0), p.ratings_after(20)) for p in group) for group in (fast, still)
    ]
    assert shares[0] > 0.9
    assert shares[1] < 0.4


def test_clustering_recognises_the_kinds_despite_gaps():
    ratings = [each.ratings_after(0) for each in PEOPLE]
    assert any(len(each) < len(SUBFUNCTIONS) for each in ratings)
    profiles = list(map(complete, ratings))
    clusters = clustering.fit(profiles)
    pairs = {(each.kind, cluster_of(clusters, p)) for each, p in zip(PEOPLE, profiles, strict=True)}
    assert len(pairs) == len(clusters) == len(KINDS)
