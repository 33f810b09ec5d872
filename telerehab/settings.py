"""One set of settings for every installation. The environment says what differs."""

import os
from importlib.metadata import version
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import dj_email_url

from telerehab.environment import host_names, needed, number, variable
from telerehab.home import find_home, private_file, secret_key

HOME = find_home()
SECRET_KEY = os.environ.get("TELEREHAB_SECRET_KEY") or secret_key(HOME)
DEBUG = False
HOSTS = host_names("TELEREHAB_HOSTS")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *HOSTS]
ORIGIN = f"https://{HOSTS[0]}" if HOSTS else "http://127.0.0.1:8000"  # for links that commands print

# A name that other machines use means a TLS proxy in front, which alone can reach this server.
PROXIES = number("TELEREHAB_PROXIES", 1 if HOSTS else 0, least=0)
ALLAUTH_TRUSTED_PROXY_COUNT = PROXIES
if HOSTS:
    SECURE_PROXY_SSL_HEADER = "HTTP_X_FORWARDED_PROTO", "https"
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
CALLS_A_MINUTE = number("TELEREHAB_CALLS_A_MINUTE", 12_000)

INSTALLED_APPS = [
    "telerehab.console",  # first, so that its templates replace allauth's
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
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
    "telerehab.exchange",
    "telerehab.privacy",
    "telerehab.api",
    "telerehab.player",
    "telerehab.charts",
    "telerehab.studies",
    "telerehab.commands",
    "telerehab.demo",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "telerehab.api.middleware.Calls",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "telerehab.console.middleware.Pages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "telerehab.urls"
APPEND_SLASH = False
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # so that an installed package needs no collectstatic
DATA_UPLOAD_MAX_MEMORY_SIZE = 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000  # two for each column of an import
DATA_UPLOAD_MAX_NUMBER_FILES = 1
FILE_UPLOAD_HANDLERS = ["telerehab.console.uploads.UnnamedFile"]
AUTH_USER_MODEL = "clinics.Staff"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
LANGUAGE_CODE = os.environ.get("TELEREHAB_LANGUAGE") or "en-gb"
LOCALE_PATHS = [HOME / "locale"]

AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
SESSION_COOKIE_AGE = 60 * number("TELEREHAB_IDLE_MINUTES", 30)
SESSION_SAVE_EVERY_REQUEST = True  # so that the age is counted from the last page
CSRF_COOKIE_HTTPONLY = True
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "worklist"
CSRF_FAILURE_VIEW = "telerehab.console.errors.stale_form"
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"  # a message may name a patient
# Not Redis, so that an outage of it neither blocks signing in nor lifts the limits on trying.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "attempts",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}
ACCOUNT_ADAPTER = "telerehab.console.accounts.Adapter"
ACCOUNT_EMAIL_SUBJECT_PREFIX = "Telerehab: "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "django.contrib.auth.tokens.PasswordResetTokenGenerator"
ACCOUNT_SESSION_REMEMBER = False
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*", "password2*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
MFA_ADAPTER = "telerehab.console.accounts.TwoFactorAdapter"
MFA_ALLOW_UNVERIFIED_EMAIL = True  # nobody signs up: an administrator gave the address
MFA_TOTP_ISSUER = "Telerehab"
MFA_TOTP_TOLERANCE = 1

OIDC_URL = os.environ.get("TELEREHAB_OIDC_URL", "").rstrip("/")
SOCIALACCOUNT_ADAPTER = "telerehab.console.accounts.SingleSignOnAdapter"
SOCIALACCOUNT_LOGIN_ON_GET = True  # the content policy lets no form lead to another site


def single_sign_on(url: str, client_id: str, secret: str, trusted_domains: list[str]) -> dict[str, Any]:
    options = {"server_url": url, "oauth_pkce_enabled": True, "verified_email": trusted_domains}
    provider = {"provider_id": "sso", "name": "Single sign-on", "client_id": client_id, "secret": secret}
    return {"openid_connect": {"APPS": [provider | {"settings": options}]}}


if OIDC_URL:
    SOCIALACCOUNT_PROVIDERS = single_sign_on(
        OIDC_URL,
        needed("TELEREHAB_OIDC_CLIENT_ID", by="TELEREHAB_OIDC_URL"),
        needed("TELEREHAB_OIDC_SECRET", by="TELEREHAB_OIDC_URL"),
        host_names("TELEREHAB_OIDC_DOMAINS"),
    )

EMAIL_URL = os.environ.get("EMAIL_URL")
variable("EMAIL_URL", lambda url: dj_email_url.SCHEMES[urlsplit(url).scheme], "dummy:", "such as smtp://host")
globals().update(dj_email_url.parse(EMAIL_URL or "dummy:"), EMAIL_TIMEOUT=10)

DATABASES: dict[str, Any] = {}
if os.environ.get("DATABASE_URL"):
    DATABASES["default"] = variable(
        "DATABASE_URL", dj_database_url.parse, "", "such as postgres://user@host/name"
    )
    DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
    DATABASES["default"]["OPTIONS"] = {"connect_timeout": 5, "prepare_threshold": 5} | DATABASES[
        "default"
    ].get("OPTIONS", {})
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
    "EXCEPTION_HANDLER": "telerehab.api.errors.handle",
    "DEFAULT_THROTTLE_CLASSES": ["telerehab.api.rates.TokenRate"],
    "NUM_PROXIES": PROXIES,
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
    "formatters": {"json": {"class": "telerehab.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "gunicorn.error": {"handlers": [], "propagate": True},
    },
}
