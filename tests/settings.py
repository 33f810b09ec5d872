"""The product's settings, kept away from any real installation on this machine."""

import atexit
import os
import tempfile

_home = tempfile.TemporaryDirectory(prefix="telerehab-tests-")
atexit.register(_home.cleanup)
os.environ["TELEREHAB_HOME"] = _home.name
for _name in ("DATABASE_URL", "REDIS_URL"):
    os.environ[_name] = os.environ.get(f"TEST_{_name}", "")

from telerehab.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # quick
