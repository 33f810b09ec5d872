"""What every page shares: who is asking, queries that stay in their clinic, and forms that call actions."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar, cast
from zoneinfo import ZoneInfo

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.forms import BaseForm, BaseFormSet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from telerehab.clinics import audit
from telerehab.clinics.models import Actor, Clinic, ClinicRow, Staff
from telerehab.console.accounts import has_two_factor
from telerehab.patients.models import Patient

Row = TypeVar("Row", bound=ClinicRow)
Form = TypeVar("Form", bound="BaseForm | BaseFormSet[Any]")
Saved = TypeVar("Saved")
View = Callable[..., HttpResponse]

TREATING = Staff.TREATING
ADMINISTRATORS = (Staff.Role.ADMINISTRATOR,)
OVERSEERS = Staff.OVERSEEING
EVERYONE = tuple(Staff.Role)

PAGE_LENGTH = 50
MOST_PAGES = 10**6


@dataclass(frozen=True)
class Page:
    """Part of a long list. It never counts the whole, which would grow with the clinic."""

    rows: list[Any]
    previous: int | None
    next: int | None


@dataclass(frozen=True)
class Desk:
    request: HttpRequest
    staff: Staff
    seen: list[Any] = field(default_factory=list)  # the rows that were fetched to be shown

    @property
    def clinic(self) -> Clinic:
        return self.staff.clinic

    @property
    def actor(self) -> Actor:
        return self.staff.actor

    @property
    def origin(self) -> str:
        return self.request.build_absolute_uri("/").removesuffix("/")

    def all(self, model: type[Row]) -> QuerySet[Row]:
        return model.of(self.staff.clinic_id)

    def find(self, model: type[Row], **lookup: Any) -> Row:
        self.seen.append(row := get_object_or_404(self.all(model), **lookup))
        return row

    def page_of(self, rows: QuerySet[Any, Any]) -> Page:
        try:
            number = min(max(1, int(self.request.GET.get("page", 1))), MOST_PAGES)
        except ValueError:
            number = 1
        found = list(rows[(number - 1) * PAGE_LENGTH : number * PAGE_LENGTH + 1])
        self.seen.extend(found[:PAGE_LENGTH])
        return Page(found[:PAGE_LENGTH], number - 1 or None, number + 1 if found[PAGE_LENGTH:] else None)

    def show(self, template: str, **context: Any) -> HttpResponse:
        audit.record_reading(self.staff, self.seen, template)
        return render(self.request, f"console/{template}.html", context)

    def done(self, message: str, *to: Any) -> HttpResponse:
        """Says so, on the named page or else the one that asked."""
        messages.success(self.request, message)
        return redirect(*to) if to else self.back()

    def back(self) -> HttpResponse:
        came_from = self.request.headers.get("Referer", "")
        is_ours = url_has_allowed_host_and_scheme(came_from, self.request.get_host())
        return redirect(came_from if is_ours and "/" in came_from else "worklist")

    def form(self, shape: Callable[..., Form], **options: Any) -> Form:
        if self.request.method == "POST":
            return shape(data=self.request.POST, files=self.request.FILES, **options)
        return shape(**options)

    def submit(self, save: Callable[[], Saved], *forms: "BaseForm | BaseFormSet[Any]") -> Saved | None:
        """Saves all or nothing, if the forms are valid. An action's refusal appears beside its field."""
        validity = [form.is_valid() for form in forms]
        if not all(validity):
            return None
        try:
            with transaction.atomic():
                return save()
        except ValidationError as error:
            plain = [form for form in forms if isinstance(form, BaseForm)]
            for path, problems in error.message_dict.items():
                name = path.rpartition(".")[2]  # an action that takes a list says 0.value
                owner = next((form for form in plain if name in form.fields), None)
                (owner or plain[0]).add_error(name if owner else None, ValidationError(problems))
        return None


def page(roles: Collection[str] = TREATING, methods: Collection[str] = ("GET",)) -> Callable[[View], View]:
    """Makes a view of a function that takes a Desk."""

    def decorate(function: View) -> View:
        @wraps(function)
        def view(request: HttpRequest, **address: Any) -> HttpResponse:
            desk = Desk(request, cast(Staff, request.user))
            if desk.staff.role not in roles:
                raise PermissionDenied
            if desk.clinic.requires_two_factor and not has_two_factor(desk.staff):
                messages.info(request, _("Your clinic requires two-factor sign-in. Set it up to go on."))
                return redirect("mfa_activate_totp")
            try:
                with timezone.override(ZoneInfo(desk.clinic.time_zone)):
                    return function(desk, **address)
            except Patient.DoesNotExist:  # erased meanwhile
                raise Http404 from None
            except ValidationError as error:
                messages.error(request, " ".join(error.messages))
                return desk.back()

        vars(view)["methods"] = methods
        return never_cache(login_required(require_http_methods(list(methods))(view)))

    return decorate


def form_page(roles: Collection[str] = TREATING) -> Callable[[View], View]:
    return page(roles, ("GET", "POST"))


def button(roles: Collection[str] = TREATING) -> Callable[[View], View]:
    return page(roles, ("POST",))
