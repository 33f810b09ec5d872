"""What the clinic's patients, taken together, have shown."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext as _

from planner.profiles import SUBFUNCTIONS
from predictors.report import Table
from telerehab.catalog.models import task_names
from telerehab.clinics.words import RANGE_NAMES, SUBFUNCTION_NAMES
from telerehab.console.desk import Desk, form_page, page
from telerehab.console.telling.progress import percent
from telerehab.outbox import actions as outbox
from telerehab.outbox.models import Kind
from telerehab.therapy.actions.learning import evaluate_now
from telerehab.therapy.models import Clustering, Evaluation, Treatment

BEST_TASKS = 3


@page()
def clusters(desk: Desk) -> HttpResponse:
    latest, names = Clustering.latest_of(desk.clinic.id), task_names(desk.clinic.id)
    cards = []
    for cluster in latest.clusters if latest else ():
        assert latest
        used = {slug: scores for slug, scores in latest.scores_in(cluster.label).items() if scores.usage}
        best = sorted(used, key=lambda slug: -used[slug].improvement)[:BEST_TASKS]
        means = zip(SUBFUNCTIONS, cluster.means, strict=True)
        cards.append(
            {
                "label": cluster.label,
                "size": latest.sizes[str(cluster.label)],
                "means": [(SUBFUNCTION_NAMES[code], mean, percent(mean)) for code, mean in means],
                "best": [names[slug] for slug in best],
            }
        )
    return desk.show("clinic/clusters", clustering=latest, cards=cards)


@form_page()
def evaluation(desk: Desk) -> HttpResponse:
    if desk.request.method == "POST":
        evaluate_now(actor=desk.actor, clinic=desk.clinic)
        return desk.done(_("The evaluation is being updated."), "evaluation")
    waiting, latest = outbox.is_awaited(Kind.EVALUATE, desk.clinic.id), Evaluation.latest_of(desk.clinic.id)
    parts = []
    if latest and latest.findings["tasks"]["counts"]:
        names = dict(sorted(task_names(desk.clinic.id).items(), key=lambda each: each[1]))
        parts = [
            _part(_("Scores in each range"), _("Runs"), latest.findings["ranges"], RANGE_NAMES),
            _part(
                _("Improved from PRE to POST"),
                _("Patients"),
                latest.findings["improved"],
                {"yes": _("Improved"), "no": _("Not improved")},
            ),
            _part(_("Variety of tasks"), _("Runs"), latest.findings["tasks"], names, varied=True),
        ]
    return desk.show("clinic/evaluation", waiting=waiting, latest=latest, parts=parts)


def _part(
    title: str, counted: str, found: Mapping[str, Any], answers: Mapping[Any, Any], *, varied: bool = False
) -> dict[str, Any]:
    groups = [found["counts"].get(policy, {}) for policy in Treatment.Policy]
    rows: list[list[Any]] = [[counted, *(sum(each.values()) for each in groups)]]
    if varied:
        rows.append([_("Different tasks"), *map(len, groups)])
    for code, name in answers.items():
        rows.append(
            [
                f"{name}, %",
                *(round(100 * each.get(code, 0) / sum(each.values())) if each else None for each in groups),
            ]
        )
    return {
        "title": title,
        "table": Table([_("Planning"), *map(str, Treatment.Policy.labels)], rows),
        "test": found["test"],
    }
