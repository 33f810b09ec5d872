import argparse
from collections.abc import Sequence
from statistics import fmean

from threadpoolctl import threadpool_limits

from benchmarks import worlds
from benchmarks.worlds.players import AdaptivePlayer, Ceiling, ItaPlayer, Player, share_in_range
from benchmarks.worlds.rivals import Elo, Staircase
from benchmarks.worlds.truth import visits_in
from benchmarks.worlds.worlds import WORLDS, World

COLUMNS = ("ita", "staircase", "elo", "adaptive", "ceiling")


def contest(world: World, seeds: Sequence[int]) -> dict[str, float]:
    """The mean share in range. Each rival gets its best tuning for this world, chosen with hindsight."""
    shares = []
    for seed in seeds:
        visits = visits_in(world, seed)
        teams: list[list[Player]] = [
            [ItaPlayer()],
            [*Staircase.tunings()],
            [*Elo.tunings()],
            [AdaptivePlayer()],
            [Ceiling(world)],
        ]
        shares.append([[share_in_range(player, visits) for player in team] for team in teams])
    return {
        name: max(map(fmean, zip(*by_seed, strict=True)))
        for name, *by_seed in zip(COLUMNS, *shares, strict=True)
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.worlds", description=worlds.__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1], help="the table is their mean")
    seeds = parser.parse_args().seeds
    if min(seeds) < 0:
        parser.error("A seed cannot be negative.")
    print(f"Simulated runs that score in the therapeutic range, in percent. Seeds: {seeds}.")
    print("The staircase and Elo get their best tuning for each world; the adaptive policy gets none.\n")
    print(f"{'world':24}", *(f"{name:>10}" for name in COLUMNS))
    for world in WORLDS:
        print(f"{world.name:24}", *(f"{share:10.1f}" for share in contest(world, seeds).values()), flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):  # the matrices are too small to gain from threads
        main()
