from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def migrate() -> None:
    """Brings the database up to date. Commands that start together take turns."""
    with FileLock(settings.HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        # With nothing to do, Django's command still takes a second.
        if executor.migration_plan(executor.loader.graph.leaf_nodes()) or not _has_cache_table():
            call_command("migrate", interactive=False, verbosity=0)


def _has_cache_table() -> bool:
    """It is made last, so a first start that was cut short lacks it."""
    return settings.CACHES["default"]["LOCATION"] in connection.introspection.table_names()
