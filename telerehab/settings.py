"""One set of settings for every installation. The environment says what differs."""

import os
from importlib.metadata import version
from typing import Any

import dj_database_url

from telerehab.home import find_home, private_file, secret_key

HOME = find_home()
SECRET_KEY = os.environ.get("TELEREHAB_SECRET_KEY") or secret_key(HOME)
DEBUG = False
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *os.environ.get("TELEREHAB_HOSTS", "").replace(",", " ").split(),
]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "telerehab.outbox",
    "telerehab.clinics",
    "telerehab.catalog",
    "telerehab.patients",
    "telerehab.measures",
    "telerehab.therapy",
    "telerehab.outcomes",
    "telerehab.api",
    "telerehab.charts",
    "telerehab.studies",
    "telerehab.commands",
    "telerehab.demo",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "telerehab.urls"
APPEND_SLASH = False
TEMPLATES = [{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # so that an installed package needs no collectstatic
DATA_UPLOAD_MAX_MEMORY_SIZE = 2**20
AUTH_USER_MODEL = "clinics.Staff"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"

DATABASES: dict[str, Any] = {}
if database_url := os.environ.get("DATABASE_URL"):
    DATABASES["default"] = dj_database_url.parse(database_url, conn_max_age=600, conn_health_checks=True)
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
else:
    DATABASES["default"] = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": private_file(HOME / "telerehab.sqlite3"),
        "CONN_MAX_AGE": 600,
        "OPTIONS": {
            # A deferred transaction that turns to writing fails at once instead of waiting.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }

REDIS_URL = os.environ.get("REDIS_URL")

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["telerehab.api.access.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["telerehab.api.access.IsAdministrator"],
    "DEFAULT_PARSER_CLASSES": ["telerehab.api.parsing.BoundedJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "telerehab.api.pages.Pages",
    "DEFAULT_SCHEMA_CLASS": "telerehab.api.schema.Schema",
    "DEFAULT_METADATA_CLASS": None,
    "UNICODE_JSON": False,  # an error can then quote any text that was sent
    "EXCEPTION_HANDLER": "telerehab.api.problems.handle",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Telerehab",
    "DESCRIPTION": "Calls under `me` take a device's token. All others take a staff token.",
    "VERSION": version("telerehab"),
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "telerehab.logs.Formatter",
            "format": "%(asctime)s %(levelname)s %(name)s %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},  # a mistyped address can hold anything
    },
}
