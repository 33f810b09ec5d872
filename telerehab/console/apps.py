from typing import Any

from django.apps import AppConfig, apps
from django.core.management import call_command
from django.db.models.signals import post_migrate


def create_cache_table(using: str, **_: Any) -> None:
    call_command("createcachetable", database=using, verbosity=0)


class ConsoleConfig(AppConfig):
    name = "telerehab.console"

    def ready(self) -> None:
        # Failed sign-ins are counted there, and Django's migrations do not make it.
        post_migrate.connect(create_cache_table, sender=apps.get_app_config("sessions"))
