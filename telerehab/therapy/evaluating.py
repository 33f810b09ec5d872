"""The evaluation of Solana et al. 2014, on one clinic's consenting patients, by way of planning."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.db.models import Count
from scipy.stats import chi2_contingency

from planner.profiles import improved
from planner.ranges import range_of
from telerehab.catalog.models import definition
from telerehab.patients.courses import assessed_among, consenting
from telerehab.therapy.models import Result, Treatment

FEWEST_EXPECTED = 5  # Cochran's rule: in four cells of five

Counts = defaultdict[str, Counter[str]]  # by policy


def evaluate(clinic_id: UUID) -> dict[str, Any]:
    tasks: Counts = defaultdict(Counter)
    ranges: Counts = defaultdict(Counter)
    played = Result.scored(clinic_id).filter(patient__consents_to_learning=True, item__isnull=False)
    rows = played.values_list("item__session__policy", "task_version", "correct", "incorrect", "omitted")
    for policy, version, correct, incorrect, omitted, count in rows.annotate(Count("id")).iterator():
        tasks[policy][definition(version).slug] += count
        ranges[policy][range_of(correct, correct + incorrect + omitted)] += count
    tables = {"tasks": tasks, "ranges": ranges, "improved": _improved(clinic_id)}
    return {name: {"counts": dict(counts), "test": chi_square(counts)} for name, counts in tables.items()}


def chi_square(counts: Mapping[str, Counter[str]]) -> dict[str, Any] | None:
    """None unless there are two groups and two answers to compare."""
    answers = sorted({answer for each in counts.values() for answer in each})
    if min(len(counts), len(answers)) < 2:
        return None
    test = chi2_contingency([[each[answer] for answer in answers] for each in counts.values()], False)
    return {
        "statistic": float(test.statistic),
        "freedom": int(test.dof),
        "p": float(test.pvalue),
        "sparse": bool((test.expected_freq < FEWEST_EXPECTED).mean() > 0.2),
    }


def _improved(clinic_id: UUID) -> Counts:
    """Each patient counts once, under the main planning of the treatment before their latest POST."""
    treatments = defaultdict(list)
    for treatment in Treatment.of(clinic_id).order_by("created_at").iterator():
        treatments[treatment.patient_id].append(treatment)
    played = (
        Result.scored(clinic_id)
        .filter(item__isnull=False)
        .values_list("item__session__treatment", "item__session__policy")
    )
    policies = {
        treatment: policy for treatment, policy, _ in played.annotate(runs=Count("id")).order_by("runs")
    }
    counts: Counts = defaultdict(Counter)
    for pre, post in (each.pair for each in assessed_among(consenting(clinic_id)) if each.pair):
        before = [
            each.id for each in treatments[pre.patient_id] if each.precedes(post) and each.id in policies
        ]
        if before and (better := improved(pre.impairment, post.impairment)) is not None:
            counts[policies[before[-1]]]["yes" if better else "no"] += 1
    return counts
