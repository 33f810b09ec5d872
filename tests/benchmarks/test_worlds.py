"""A tiny form of the simulated worlds."""

from dataclasses import replace

import pytest

from benchmarks.worlds.__main__ import contest
from benchmarks.worlds.players import Ceiling, ItaPlayer, share_in_range
from benchmarks.worlds.truth import visits_in
from benchmarks.worlds.worlds import WORLDS, World


@pytest.mark.parametrize("world", WORLDS, ids=lambda world: world.name)
def test_a_seed_fixes_a_world_and_knowing_its_truth_pays(world):
    small = replace(world, patients=4, sessions=12)
    first, again, other = (share_in_range(Ceiling(small), visits_in(small, seed)) for seed in (1, 1, 2))
    assert first == again != other
    assert first > share_in_range(ItaPlayer(), visits_in(small, 1)) + 5


def test_adaptive_difficulty_wins_where_declared_weights_are_wrong():
    world = World("tiny", patients=8, sessions=12, runs=4, tasks=4, misweighting=0.9, useless=0.3)
    shares = contest(world, [1])
    assert shares["ita"] < min(shares["staircase"], shares["elo"])
    assert max(shares["staircase"], shares["elo"]) < shares["adaptive"] < shares["ceiling"]
