"""A sign of life from a worker or the scheduler, for a container's health check."""

from contextlib import suppress

from django.conf import settings


def show_life() -> None:
    with suppress(OSError):  # a full disk is no reason to stop working
        (settings.HOME / "alive").touch()
