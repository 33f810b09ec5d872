"""Who is calling, and what they may call."""

from typing import Any

from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from telerehab import sql
from telerehab.clinics.models import Staff, StaffToken
from telerehab.clinics.tokens import digest
from telerehab.patients.models import Device, Patient
from telerehab.privacy.models import ErasedToken


class BearerToken(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[Any, StaffToken | sql.PairedDevice] | None:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        token = token.strip()
        if token.startswith(Device.PREFIX):
            if device := sql.device(digest(token)):
                return None, device
            if ErasedToken.unscoped.filter(digest=digest(token)).exists():
                raise Patient.DoesNotExist
        elif credential := (
            StaffToken.unscoped.select_related("staff__clinic")
            .filter(digest=digest(token), revoked_at=None, staff__is_active=True)
            .first()
        ):
            return credential.staff, credential
        raise AuthenticationFailed("The token is unknown or revoked.")


class IsDevice(BasePermission):
    message = "This call takes a device's token."

    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.auth, sql.PairedDevice)


class IsStaff(BasePermission):
    message = "This call takes the token of a therapist or an administrator."

    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.user, Staff) and request.user.treats


class IsAdministrator(BasePermission):
    message = "This call takes an administrator's token."

    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.user, Staff) and request.user.administers


class IsOverseer(BasePermission):
    message = "This call takes the token of IT or an administrator."

    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.user, Staff) and request.user.role in Staff.OVERSEEING


class StaffReadAdministratorWrites(IsAdministrator):
    def has_permission(self, request: Request, view: Any) -> bool:
        reads = request.method in SAFE_METHODS and IsStaff().has_permission(request, view)
        return reads or super().has_permission(request, view)
