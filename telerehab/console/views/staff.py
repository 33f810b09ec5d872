from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from telerehab.clinics import actions, tokens
from telerehab.clinics.models import Staff
from telerehab.console import accounts
from telerehab.console.desk import ADMINISTRATORS, EVERYONE, Desk, button, form_page
from telerehab.console.forms.clinic import StaffChangeForm, StaffForm, TokenForm


@form_page(ADMINISTRATORS)
def members(desk: Desk) -> HttpResponse:
    form = desk.form(StaffForm)
    if added := desk.submit(
        lambda: actions.add_staff(actor=desk.actor, clinic=desk.clinic, **form.cleaned_data), form
    ):
        return _invited(desk, added)
    return desk.show(
        "clinic/staff", form=form, members=desk.all(Staff).order_by("-is_active", "name", "email")
    )


@form_page(ADMINISTRATORS)
def edit(desk: Desk, id: UUID) -> HttpResponse:
    member = desk.find(Staff, id=id)
    form = desk.form(StaffChangeForm, row=member)

    def save() -> HttpResponse:
        actions.change_staff(actor=desk.actor, staff=member, **form.changes)
        return desk.done(
            _("The change is saved, and applies at once."), "staff" if member != desk.staff else "worklist"
        )

    return desk.submit(save, form) or desk.show("clinic/member", form=form, member=desk.find(Staff, id=id))


@button(ADMINISTRATORS)
def invite_again(desk: Desk, id: UUID) -> HttpResponse:
    return _invited(desk, desk.find(Staff, id=id))


@button(ADMINISTRATORS)
def reset_two_factor(desk: Desk, id: UUID) -> HttpResponse:
    accounts.reset_two_factor(actor=desk.actor, staff=desk.find(Staff, id=id))
    return desk.done(_("They can now set up two-factor sign-in afresh."), "edit_staff", id)


@form_page(EVERYONE)
def account(desk: Desk) -> HttpResponse:
    form = desk.form(TokenForm)

    def save() -> HttpResponse:
        token = actions.issue_token(actor=desk.actor, staff=desk.staff, **form.cleaned_data)[1]
        return desk.show(
            "secret",
            title=_("Your new token"),
            advice=_("Copy it now. It cannot be shown again."),
            secret=token,
        )

    return desk.submit(save, form) or desk.show(
        "account", form=form, tokens=desk.staff.tokens.filter(revoked_at=None)
    )


@button(EVERYONE)
def revoke_token(desk: Desk, id: UUID) -> HttpResponse:
    tokens.revoke(actor=desk.actor, credential=get_object_or_404(desk.staff.revocable_tokens(), id=id))
    return desk.done(_("The token no longer works."))


def _invited(desk: Desk, member: Staff) -> HttpResponse:
    link, mailed = accounts.invite(actor=desk.actor, staff=member, origin=desk.origin)
    advice = _("This link was mailed to %s.") if mailed else _("No mail was sent. Give this link to %s.")
    advice = " ".join([advice % member.email, _("It sets their password once, within three days.")])
    return desk.show("secret", title=_("Invitation"), advice=advice, secret=link)
