from typing import Any

from django.http import Http404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from planner.profiles import SUBFUNCTIONS, improved
from telerehab.api.base import StaffView
from telerehab.patients.courses import assessed
from telerehab.patients.models import Patient
from telerehab.therapy.models import Clustering


class ClusterSerializer(serializers.Serializer[Any]):
    cluster = serializers.IntegerField()
    patients = serializers.IntegerField()
    profile = serializers.DictField(child=serializers.FloatField(), help_text="The mean impairment.")


class ClusteringSerializer(serializers.Serializer[Any]):
    clustering = serializers.IntegerField(allow_null=True, help_text="Its version.")
    clusters = ClusterSerializer(many=True)


class ProfileSerializer(serializers.Serializer[Any]):
    impairment = serializers.DictField(
        child=serializers.FloatField(), help_text="From the latest PRE assessment."
    )
    estimated = serializers.ListField(child=serializers.CharField(), help_text="The untested subfunctions.")
    improved = serializers.BooleanField(allow_null=True, help_text="From PRE to the latest POST.")
    clustering = serializers.IntegerField(allow_null=True)
    cluster = serializers.IntegerField(allow_null=True)
    cluster_probabilities = serializers.DictField(child=serializers.FloatField())


class Clusters(StaffView):
    serializer_class = ClusteringSerializer

    def get(self, request: Request) -> Response:
        """How the clinic's consenting patients fall into groups."""
        latest = Clustering.latest_of(self.clinic.id)
        if latest is None:
            return self.show({"clustering": None, "clusters": []})
        clusters = [
            {
                "cluster": each.label,
                "patients": latest.sizes[str(each.label)],
                "profile": dict(zip(SUBFUNCTIONS, each.means, strict=True)),
            }
            for each in latest.clusters
        ]
        return self.show({"clustering": latest.number, "clusters": clusters})


class Profile(StaffView):
    serializer_class = ProfileSerializer

    def get(self, request: Request, **_: Any) -> Response:
        """The patient's cognitive profile and cluster."""
        found = assessed(self.find(Patient).assessments.all())
        if found is None:
            raise Http404("The patient has no PRE assessment.")
        pre, latest = found.latest_pre, Clustering.latest_of(self.clinic.id)
        memberships = latest.memberships(pre.profile) if latest else {}
        return self.show(
            {
                "impairment": pre.profile,
                "estimated": pre.estimated,
                "improved": improved(found.pair[0].impairment, found.pair[1].impairment)
                if found.pair
                else None,
                "clustering": latest.number if latest else None,
                "cluster": next(iter(memberships), None),
                "cluster_probabilities": memberships,
            }
        )
