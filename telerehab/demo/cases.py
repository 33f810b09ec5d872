"""Who is in the simulated clinic, and how far each has come."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Case:
    played: int  # sessions so far
    sessions: int = 40
    session_minutes: int = 45
    idle_days: int = 1  # since the last one; a new patient starts today
    auto_approve: bool = True
    paused: bool = False
    drops_after: int | None = None  # the last session before a sudden setback
    upload_every: int = 3  # sessions, like a device that is often offline

    @property
    def finished(self) -> bool:
        return self.played == self.sessions


# Short treatments and rare uploads, so that enough patients to train a model are quick to simulate.
FINISHED = [
    Case(played=15, sessions=15, session_minutes=30, idle_days=120 + 4 * number, upload_every=10)
    for number in reversed(range(64))
]
RUNNING = [
    *(Case(played=played) for played in (14, 3, 6, 11, 22, 31)),
    *(Case(played=played, auto_approve=False) for played in (8, 10, 18)),  # the next block awaits approval
    Case(played=12, idle_days=6, paused=True),
    Case(played=13, idle_days=16),  # gone silent
    Case(played=16, drops_after=14),
]
NEW = [Case(played=0, auto_approve=False)] * 4
