"""Signing in is django-allauth's work. This is what is ours: nobody signs up, and staff are invited."""

import logging
from contextlib import suppress
from typing import Any

from allauth.account import urls
from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import send_mail
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext as _

from telerehab.clinics import audit
from telerehab.clinics.models import Actor, Staff

logger = logging.getLogger(__name__)

OFFERED = ("account_login", "account_logout", "account_inactive", "account_reauthenticate")
OFFERED_FOR_PASSWORDS = ("account_change_password", "account_set_password", "account_reset_password")

urlpatterns = [
    each for each in urls.urlpatterns if each.name in OFFERED or each.name.startswith(OFFERED_FOR_PASSWORDS)
]


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def send_mail(self, *args: Any, **kwargs: Any) -> None:
        try:
            super().send_mail(*args, **kwargs)
        except OSError as error:  # an error page would tell a stranger that the address has an account
            logger.error("The mail server is unreachable (%s).", type(error).__name__)

    def login(self, request: HttpRequest, user: Staff) -> None:
        super().login(request, user)
        audit.record(user.actor, "staff.signed_in", user)

    def set_password(self, user: Staff, password: str) -> None:
        super().set_password(user, password)
        audit.record(user.actor, "staff.password_set", user)


def invite(*, actor: Actor, staff: Staff, origin: str) -> tuple[str, bool]:
    """A link that sets their password once, and whether it was also mailed to them."""
    keys = {"uidb36": user_pk_to_url_str(staff), "key": default_token_generator.make_token(staff)}
    link = origin + reverse("account_reset_password_from_key", kwargs=keys)
    audit.record(actor, "staff.invited", staff)
    if settings.EMAIL_URL:
        with suppress(OSError):
            text = render_to_string("console/invitation.txt", {"staff": staff, "link": link})
            return link, bool(send_mail(_("Your Telerehab account"), text, None, [staff.email]))
    return link, False
