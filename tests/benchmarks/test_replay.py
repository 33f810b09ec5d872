"""A short replay of real scores."""

from dataclasses import replace

import pytest

from benchmarks.replay import DATA, STUDIES, figures, main, replay

BRAIN_INJURY = STUDIES[0]
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public data is not at ../shared/data")


@needs_data
def test_the_model_beats_simple_guesses_and_its_intervals_hold():
    found = figures(replay(BRAIN_INJURY.histories(DATA)[:20]))
    assert found["model"] < min(found["last score"], found["population"])
    assert 73 <= found["covered"] <= 88


@needs_data
@pytest.mark.parametrize("study", STUDIES, ids=lambda study: study.name)
def test_no_prediction_sees_its_own_score_or_a_later_one(study):
    first, second = (history[:6] for history in study.histories(DATA)[:2])
    changed = [*second[:3], *(replace(run, correct=run.total - run.correct) for run in second[3:])]
    before, after = ([each.model for each in replay([first, own])[:5]] for own in (second, changed))
    assert before[:3] == after[:3]
    assert before[3:] != after[3:]


def test_missing_data_is_named(tmp_path):
    with pytest.raises(SystemExit, match=r"no table of scores at .*tbi-change-detection"):
        main(["--data", str(tmp_path)])
