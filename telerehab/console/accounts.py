"""Signing in is django-allauth's work. This is what is ours: nobody signs up, and staff are invited."""

import logging
import time
from contextlib import suppress
from typing import Any

from allauth.account import urls
from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.utils import user_pk_to_url_str
from allauth.core.exceptions import SignupClosedException
from allauth.mfa import signals
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.mfa.models import Authenticator
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.providers.openid_connect import views as oidc
from django.conf import settings
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import send_mail
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import include, path, reverse
from django.utils.translation import gettext as _
from django.views.generic import RedirectView

from telerehab.clinics import audit
from telerehab.clinics.actions import sign_out_everywhere
from telerehab.clinics.models import Actor, Staff

logger = logging.getLogger(__name__)

FRESH_SECONDS = 300
OFFERED = ("account_login", "account_logout", "account_inactive", "account_reauthenticate")
OFFERED_FOR_PASSWORDS = ("account_change_password", "account_set_password", "account_reset_password")

urlpatterns = [
    each for each in urls.urlpatterns if each.name in OFFERED or each.name.startswith(OFFERED_FOR_PASSWORDS)
]
urlpatterns.append(path("two-factor/", include("allauth.mfa.urls")))
urlpatterns += [
    path("sso/login/", oidc.login, {"provider_id": "sso"}, name="openid_connect_login"),
    path("sso/callback/", oidc.callback, {"provider_id": "sso"}, name="openid_connect_callback"),
    path(
        "sso/cancelled/",
        RedirectView.as_view(pattern_name="account_login"),
        name="socialaccount_login_cancelled",
    ),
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
        request.session["signed_in_at"] = time.time()
        audit.record(user.actor, "staff.signed_in", user)

    def is_reauthentication_required(self, **options: Any) -> bool:
        """Not straight after signing in, nor of one who has only single sign-on and so nothing to type."""
        is_fresh = time.time() - self.request.session.get("signed_in_at", 0) < FRESH_SECONDS
        can_be_asked = bool(self.get_reauthentication_methods(self.request.user))
        return can_be_asked and not is_fresh and bool(super().is_reauthentication_required(**options))

    def set_password(self, user: Staff, password: str) -> None:
        super().set_password(user, password)
        audit.record(user.actor, "staff.password_set", user)


class TwoFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def can_delete_authenticator(self, authenticator: Authenticator) -> bool:
        return not authenticator.user.clinic.requires_two_factor


class SingleSignOnAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        """Staff are known by an address that the provider vouches for. Nothing of the provider's is kept."""
        confirmed = [each.email.lower() for each in sociallogin.email_addresses if each.verified]
        if (staff := Staff.unscoped.filter(email__in=confirmed).first()) is None:
            raise SignupClosedException
        sociallogin.user, sociallogin.state["process"] = staff, "login"


def has_two_factor(staff: Staff) -> bool:
    return bool(Authenticator.objects.filter(user=staff, type=Authenticator.Type.TOTP).exists())


@transaction.atomic
def reset_two_factor(*, actor: Actor, staff: Staff) -> None:
    Authenticator.objects.filter(user=staff).delete()
    sign_out_everywhere(staff)
    audit.record(actor, "staff.two_factor_reset", staff)


@receiver([signals.authenticator_added, signals.authenticator_removed, signals.authenticator_reset])
def _two_factor_changed(request: HttpRequest, user: Staff, authenticator: Authenticator, **_: Any) -> None:
    """Any other sign-in was made without the new factor."""
    sign_out_everywhere(user)
    update_session_auth_hash(request, user)
    audit.record(user.actor, "staff.two_factor_changed", user, factor=str(authenticator.type))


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
