"""What all views share: the caller, and queries that never leave the caller's clinic."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeVar, cast

from django.db import Error
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework.generics import GenericAPIView
from rest_framework.mixins import ListModelMixin
from rest_framework.permissions import SAFE_METHODS
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer, CharField

from telerehab.api.access import IsDevice, IsStaff
from telerehab.clinics import audit
from telerehab.clinics.models import Actor, Clinic, ClinicRow, Staff
from telerehab.patients.models import Patient
from telerehab.sql import PairedDevice

Row = TypeVar("Row", bound=ClinicRow)
MOST_IN_A_LIST = 500


class View(GenericAPIView[Any]):
    def read(self, shape: type[BaseSerializer[Any]] | None = None) -> dict[str, Any]:
        """The body, in the view's own shape unless another is given."""
        serializer = (shape or self.get_serializer_class())(
            data=self.request.data, partial=self.request.method == "PATCH"
        )
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)

    def read_list(self) -> list[dict[str, Any]]:
        serializer = self.get_serializer(data=self.request.data, many=True, max_length=MOST_IN_A_LIST)
        serializer.is_valid(raise_exception=True)
        return list(serializer.validated_data)

    def asked(self, name: str) -> dict[str, str]:
        """A filter from the query string, if it is there."""
        value = self.request.query_params.get(name)
        return {name: CharField().run_validation(value)} if value else {}

    def show_all(self, rows: Sequence[Any]) -> Response:
        return Response({"results": self.get_serializer(rows, many=True).data, "next": None})

    def show(self, row: Any, status: int = 200, **extra: Any) -> Response:
        return Response({**self.get_serializer(row).data, **extra}, status=status)

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        response["Cache-Control"] = "no-store"
        return super().finalize_response(request, response, *args, **kwargs)


class StaffView(View):
    permission_classes: Any = [IsStaff]

    @property
    def staff(self) -> Staff:
        return cast(Staff, self.request.user)

    @property
    def clinic(self) -> Clinic:
        return self.staff.clinic

    @property
    def actor(self) -> Actor:
        return self.staff.actor

    def all(self, model: type[Row]) -> QuerySet[Row]:
        return model.of(self.clinic.id)

    def find(self, model: type[Row], **lookup: Any) -> Row:
        """By the id in the address, unless told otherwise."""
        row = get_object_or_404(self.all(model), **(lookup or {"id": self.kwargs["id"]}))
        self.seen.append(row)
        return row

    @cached_property
    def seen(self) -> list[Any]:
        return []

    def paginate_queryset(self, queryset: Any) -> Any:
        self.seen.extend(rows := super().paginate_queryset(queryset) or [])
        return rows

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        if request.method in SAFE_METHODS and response.status_code == 200:
            try:
                audit.record_reading(self.staff, self.seen, type(self).__name__)
            except Error as error:  # what cannot be audited is not shown
                response = self.handle_exception(error)
        return super().finalize_response(request, response, *args, **kwargs)


class StaffList(ListModelMixin, StaffView):
    ordering: tuple[str, ...] = ("created_at", "id")

    def get(self, request: Request, **_: Any) -> Response:
        return self.list(request)


class WholeList(StaffList):
    """A list that is short, and not all from the database."""

    def rows(self) -> Sequence[Any]:
        raise NotImplementedError

    def get(self, request: Request, **_: Any) -> Response:
        return self.show_all(self.rows())


class DeviceView(View):
    permission_classes = [IsDevice]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> tuple[JSONRenderer, str]:
        """There is only JSON, whatever an app asks for."""
        return JSONRenderer(), JSONRenderer.media_type

    @property
    def device(self) -> PairedDevice:
        return cast(PairedDevice, self.request.auth)

    @cached_property
    def patient(self) -> Patient:
        return Patient.unscoped.get(id=self.device.patient_id)

    @property
    def actor(self) -> Actor:
        return Actor("device", self.device.id)
