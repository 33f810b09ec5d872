"""An open backend for rehabilitation at home."""

import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "telerehab.settings")
