from django.conf import settings
from django.core.management import call_command
from filelock import FileLock


def migrate() -> None:
    """Brings the database up to date. Commands that start together take turns."""
    with FileLock(settings.HOME / "migrate.lock"):
        call_command("migrate", interactive=False, verbosity=0)
