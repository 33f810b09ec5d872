"""Grouping a clinic's consenting patients, and scoring each task within each group."""

from collections import Counter, defaultdict
from dataclasses import asdict
from uuid import UUID

from django.db.models import Count, Max, Min

from planner import clustering, experience
from planner.experience import Course
from planner.mixture import cluster_of
from telerehab.catalog.models import TaskVersion, definition
from telerehab.clinics.models import Clinic
from telerehab.patients.courses import assessed_among, consenting
from telerehab.therapy.models import Clustering, Result


def next_clustering(clinic: Clinic, previous: Clustering | None) -> Clustering:
    patients = {each.latest_pre.patient_id: each for each in assessed_among(consenting(clinic.id))}
    profiles = {patient_id: each.latest_pre.profile for patient_id, each in patients.items()}
    clusters = clustering.fit(list(profiles.values()), previous.clusters if previous else ())
    labels = {patient_id: cluster_of(clusters, profile) for patient_id, profile in profiles.items()}

    executions: dict[int, Counter[str]] = defaultdict(Counter)
    ran_in_course: dict[UUID, set[str]] = defaultdict(set)
    runs = Result.scored(clinic.id).values_list("patient", "task_version")
    for patient_id, version_id, count, first, last in runs.annotate(
        Count("id"), Min("played_at"), Max("played_at")
    ).iterator():
        if patient_id not in patients:
            continue
        slug = definition(version_id).slug
        executions[labels[patient_id]][slug] += count
        if pair := patients[patient_id].pair:
            pre, post = pair
            if pre.patient.date_of(first) <= post.taken_on and pre.patient.date_of(last) >= pre.taken_on:
                ran_in_course[patient_id].add(slug)

    courses: dict[int, list[Course]] = defaultdict(list)
    for patient_id, each in patients.items():
        if each.pair:
            pre, post = each.pair
            courses[cluster_of(clusters, pre.profile)].append(
                Course(pre.impairment, post.impairment, ran_in_course[patient_id])
            )

    subfunctions = dict(TaskVersion.latest_of(clinic.id).values_list("task__slug", "subfunction"))
    sizes = Counter(labels.values())

    def scores_in(label: int) -> dict[str, list[float]]:
        scores = experience.task_scores(
            executions[label], courses[label], subfunctions, clinic.own_subfunction_share
        )
        return {slug: list(each) for slug, each in scores.items()}

    return Clustering(
        clinic=clinic,
        number=previous.number + 1 if previous else 1,
        mixture=[asdict(cluster) for cluster in clusters],
        sizes={str(cluster.label): sizes[cluster.label] for cluster in clusters},
        task_scores={str(cluster.label): scores_in(cluster.label) for cluster in clusters},
    )
