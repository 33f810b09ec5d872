"""Timing one of our methods against the plain protocol."""

import time
from collections.abc import Callable, Mapping

from threadpoolctl import threadpool_limits

Side = Callable[[], Mapping[str, float]]  # does the whole work, and gives its accuracy


def contest(name: str, ours: Side, plain: Side) -> None:
    """Both run on one thread and are timed in CPU seconds, so a busy machine matters little."""
    print(name)
    our_seconds = _timed("ours", ours)
    print(f"  {_timed('plain', plain) / our_seconds:.1f} times as fast")


def _timed(label: str, side: Side) -> float:
    with threadpool_limits(limits=1):
        start = time.process_time()
        figures = side()
        seconds = time.process_time() - start
    accuracy = "  ".join(f"{name} {figure:.4g}" for name, figure in figures.items())
    print(f"  {label:<6}{seconds:7.2f} CPU s  {accuracy}", flush=True)
    return seconds
