from contextlib import suppress
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from planner.ranges import Range
from telerehab.api.base import MOST_IN_A_LIST, StaffList, StaffView
from telerehab.api.errors import by_field
from telerehab.api.parsing import Id, Moment, Strict
from telerehab.api.schema import messages_by_field
from telerehab.clinics.models import Actor
from telerehab.patients.models import Patient
from telerehab.therapy.actions.results import record_results, void_result
from telerehab.therapy.models import Result
from telerehab.therapy.runs import MOST_ATTEMPTS, MOST_TRIALS, History, Played, Receipt, Status


class RunSerializer(serializers.Serializer[Any]):
    """Unknown fields are ignored here: a newer app's results must not be lost over them."""

    id = Id(help_text="Made by the sender, and unique for the patient.")
    parameters = serializers.DictField(help_text="Those that were really played.")
    correct = serializers.IntegerField(min_value=0, max_value=MOST_TRIALS)
    incorrect = serializers.IntegerField(min_value=0, max_value=MOST_TRIALS)
    omitted = serializers.IntegerField(min_value=0, max_value=MOST_TRIALS)
    abandoned = serializers.BooleanField(default=False)
    attempt = serializers.IntegerField(
        min_value=1, max_value=MOST_ATTEMPTS, default=1, help_text="2 for the relaunch."
    )
    started_at = Moment()
    finished_at = Moment()


class PlayedSerializer(RunSerializer):
    item = Id()


class HistorySerializer(RunSerializer):
    task = serializers.SlugField()
    task_version = serializers.IntegerField(
        required=False, allow_null=True, help_text="By default the latest."
    )
    played_at = Moment(
        required=False, allow_null=True, help_text="If the clock that gave `started_at` was wrong."
    )


class ScoreSerializer(serializers.Serializer[Any]):
    score = serializers.FloatField(allow_null=True, help_text="Percent correct.")
    range = serializers.ChoiceField([each.value for each in Range], allow_null=True)


class ResultSerializer(RunSerializer, ScoreSerializer):
    """A result as it is stored."""

    id = Id(source="uid")
    item = Id(source="item_id", allow_null=True)
    task = serializers.SlugField(source="task.slug")
    task_version = serializers.IntegerField(source="task.version")
    played_at = Moment(help_text="The time of receipt, where a device's clock was not believed.")
    received_at = Moment(source="created_at")
    clock_suspect = serializers.BooleanField()
    voided = serializers.BooleanField()


class ReceiptSerializer(ScoreSerializer):
    def get_fields(self) -> dict[str, Any]:
        return {
            "id": serializers.CharField(allow_null=True),
            "status": serializers.ChoiceField([each.value for each in Status]),
            **super().get_fields(),
            "errors": messages_by_field(),
        }


class ReceiptsSerializer(serializers.Serializer[Any]):
    results = ReceiptSerializer(many=True)


class VoidSerializer(Strict):
    reason = serializers.CharField(max_length=500, required=False, allow_blank=True)


class Sent(msgspec.Struct):
    id: Any = None


SHAPES: dict[type[Played | History], type[RunSerializer]] = {
    Played: PlayedSerializer,
    History: HistorySerializer,
}


def upload(request: Request, kind: type[Played | History], actor: Actor, patient_id: UUID) -> HttpResponse:
    """Answers for each row on its own, in the order sent."""
    ids, parsed = _read(request, kind)
    runs = [each for each in parsed if not isinstance(each, Receipt)]
    taken = iter(record_results(actor=actor, patient_id=patient_id, runs=runs))
    receipts = [each if isinstance(each, Receipt) else next(taken) for each in parsed]
    for receipt, sent in zip(receipts, ids, strict=True):
        receipt.id = sent if isinstance(sent, str) and sent.isprintable() else None
    return HttpResponse(msgspec.json.encode({"results": receipts}), content_type="application/json")


def _read(
    request: Request, kind: type[Played | History]
) -> tuple[list[Any], list[Played | History | Receipt]]:
    """msgspec takes a flawless list quickly. The serializer is more lenient, and names every fault."""
    with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
        if len(runs := msgspec.json.decode(request.body, type=list[kind])) <= MOST_IN_A_LIST:  # type: ignore[valid-type]
            return [each.id for each in msgspec.json.decode(request.body, type=list[Sent])], runs
    rows, shape = request.data, SHAPES[kind]()
    if not isinstance(rows, list) or len(rows) > MOST_IN_A_LIST:
        raise serializers.ValidationError(f"Send a list of at most {MOST_IN_A_LIST} results.")

    def parse(row: Any) -> Played | History | Receipt:
        try:
            return kind(**shape.run_validation(row))
        except serializers.ValidationError as error:
            return Receipt(Status.INVALID, errors=dict(by_field(error.detail)))

    return [row.get("id") if isinstance(row, dict) else None for row in rows], list(map(parse, rows))


class Results(StaffList):
    """In the order played, voided ones too."""

    serializer_class = ResultSerializer
    ordering = ("played_at", "id")

    def get_queryset(self) -> QuerySet[Result]:
        return self.find(Patient).results.select_related("void")

    @extend_schema(request=HistorySerializer(many=True), responses={200: ReceiptsSerializer})
    def post(self, request: Request, **_: Any) -> HttpResponse:
        """Takes up to 500 results from elsewhere. They keep their dates."""
        return upload(request, History, self.actor, self.find(Patient).id)


class VoidResult(StaffView):
    serializer_class = ResultSerializer

    @extend_schema(request=VoidSerializer)
    def post(self, request: Request, id: Any, result: Any) -> Response:
        """The result stays on record, but no longer counts."""
        found = self.find(Result, patient=id, uid=result)
        void_result(actor=self.actor, result=found, **self.read(VoidSerializer))
        return self.show(found)
