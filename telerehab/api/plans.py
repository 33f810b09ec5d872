"""Blocks, sessions and items, as staff see and edit them."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from telerehab.api.base import StaffList, StaffView
from telerehab.api.parsing import RowSerializer, Strict
from telerehab.therapy.actions import items, plans
from telerehab.therapy.models import Block, Item, Session, Treatment
from telerehab.therapy.progress import progress_of, with_items


class ExpectedSerializer(serializers.Serializer[Any]):
    score = serializers.IntegerField(help_text="Percent correct.")
    low = serializers.IntegerField(help_text="An 80% interval.")
    high = serializers.IntegerField()


class ItemSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    task = serializers.SlugField(source="task.slug")
    task_version = serializers.IntegerField(source="task.version")
    minutes = serializers.IntegerField(source="task.minutes", help_text="How long a run should last.")
    parameters = serializers.DictField()
    easier = serializers.DictField(allow_null=True, help_text="For the relaunch after a score below 65%.")
    harder = serializers.DictField(allow_null=True, help_text="For the relaunch after a score above 85%.")
    played = serializers.BooleanField(default=False)
    expected = ExpectedSerializer(allow_null=True, help_text="Null under the `ita` policy.")


class SessionSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField(source="session.id")
    number = serializers.IntegerField(source="session.number")
    block = serializers.IntegerField(source="session.block.number")
    minutes = serializers.IntegerField(source="session.minutes")
    scheduled_on = serializers.DateField()
    items = ItemSerializer(many=True)


class ReviewedItemSerializer(ItemSerializer):
    pinned = serializers.BooleanField()
    task_reasons = serializers.DictField()
    difficulty_reasons = serializers.DictField()


class ReviewedSessionSerializer(SessionSerializer):
    items = ReviewedItemSerializer(many=True)
    played_on = serializers.DateField(allow_null=True)
    finished = serializers.BooleanField()


class BlockSummarySerializer(RowSerializer):
    class Meta:
        model = Block
        fields = ["id", "treatment", "number", "revision", "approved_at"]


class BlockSerializer(BlockSummarySerializer):
    sessions = serializers.SerializerMethodField()

    class Meta(BlockSummarySerializer.Meta):
        fields = [*BlockSummarySerializer.Meta.fields, "sessions"]

    @extend_schema_field(ReviewedSessionSerializer(many=True))
    def get_sessions(self, block: Block) -> Any:
        own = [each for each in progress_of(block.treatment) if each.session.block_id == block.id]
        return ReviewedSessionSerializer(with_items(own), many=True).data


class ApprovalSerializer(Strict):
    revision = serializers.IntegerField(
        required=False, help_text="The one that you reviewed. A later one gives 409."
    )


class NewItemSerializer(Strict):
    task = serializers.SlugField()
    parameters = serializers.DictField(required=False, help_text="Giving them pins the item.")


class ItemEditSerializer(NewItemSerializer):
    pinned = serializers.BooleanField()
    position = serializers.IntegerField(min_value=1, max_value=items.MOST_ITEMS)


class Blocks(StaffList):
    serializer_class = BlockSummarySerializer
    ordering = ("number",)

    def get_queryset(self) -> QuerySet[Block]:
        return self.find(Treatment).current_blocks()


class OneBlock(StaffView):
    serializer_class = BlockSerializer

    def get(self, request: Request, **_: Any) -> Response:
        """Its sessions and items, with the reasons for each."""
        return self.show(self.find(Block))


class ApproveBlock(StaffView):
    serializer_class = BlockSummarySerializer

    @extend_schema(request=ApprovalSerializer)
    def post(self, request: Request, **_: Any) -> Response:
        """Releases it to the patient's devices. From now on its tasks stay."""
        block = self.find(Block)
        plans.approve_block(actor=self.actor, block=block, **self.read(ApprovalSerializer))
        return self.show(block)


class RegenerateBlock(StaffView):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, **_: Any) -> Response:
        """Draws other tasks for the sessions not begun. Pinned and added items stay."""
        plans.regenerate_block(actor=self.actor, block=self.find(Block))
        return Response(status=202)


class CloseSession(StaffView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, **_: Any) -> Response:
        plans.close_session(actor=self.actor, session=self.find(Session))
        return Response(status=204)


class Items(StaffView):
    serializer_class = ReviewedItemSerializer

    @extend_schema(request=NewItemSerializer, responses={201: ReviewedItemSerializer})
    def post(self, request: Request, **_: Any) -> Response:
        item = items.add_item(actor=self.actor, session=self.find(Session), **self.read(NewItemSerializer))
        return self.show(item, 201)


class OneItem(StaffView):
    serializer_class = ReviewedItemSerializer

    @extend_schema(request=ItemEditSerializer)
    def patch(self, request: Request, **_: Any) -> Response:
        """Swaps, sets, pins or moves it. Another task gives a new item, with a new id."""
        return self.show(
            items.edit_item(actor=self.actor, item=self.find(Item), **self.read(ItemEditSerializer))
        )

    def delete(self, request: Request, **_: Any) -> Response:
        items.remove_item(actor=self.actor, item=self.find(Item))
        return Response(status=204)
