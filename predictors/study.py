"""Running one method on one cohort. Validation, verdict and model are made alike for every method."""

from dataclasses import dataclass
from importlib import import_module

import numpy as np

from predictors import intervals, metrics, sections
from predictors.cohort import FEWEST_PER_CLASS, Cohort
from predictors.contributions import reference_of
from predictors.folds import Progress, silently
from predictors.metrics import Verdict
from predictors.model import THREADS, Model
from predictors.recipe import Findings, Method
from predictors.report import Section


@dataclass(frozen=True)
class Study:
    method: str
    rows: int
    model: Model
    metrics: dict[str, float]  # out of sample
    verdict: Verdict
    validation: str
    notes: list[str]
    sections: list[Section]


def study(cohort: Cohort, method: str = "best", progress: Progress = silently) -> Study:
    """Raises CannotLearn."""
    recipe: Method = import_module(f"predictors.methods.{method.replace('-', '_')}").METHOD
    rows = len(cohort)
    cohort, notes = _suited(cohort, recipe)
    with THREADS.limit(limits=1):
        findings = recipe.run(cohort, progress)
        model = _model(cohort, findings)
        held_out = findings.held_out.clip(*model.bounds)
        figures = metrics.measure(cohort, held_out) | findings.figures
        if not cohort.classes:
            figures |= intervals.coverage(cohort, held_out)
        return Study(
            method,
            rows,
            model,
            {name: float(f"{figure:.4g}") for name, figure in figures.items()},
            metrics.judge(cohort, held_out, figures),
            findings.validation + (f", on a sample of {len(cohort):,} rows" if len(cohort) < rows else ""),
            [*notes, *findings.notes],
            [sections.accuracy(cohort, held_out), sections.influence(cohort, model), *findings.sections],
        )


def _suited(cohort: Cohort, recipe: Method) -> tuple[Cohort, list[str]]:
    notes = []
    if recipe.classes and not cohort.classes:
        cohort = cohort.in_classes(recipe.classes)
        notes.append(
            f"The method predicts classes, so the outcome was cut into: {'; '.join(cohort.classes)}."
        )
    if len(cohort) > recipe.most_rows:
        shuffled = np.random.default_rng(0).permutation(len(cohort))
        rare = [shuffled[cohort.y[shuffled] == k][:FEWEST_PER_CLASS] for k in range(len(cohort.classes))]
        sample = cohort.only(np.unique(np.concatenate([shuffled[: recipe.most_rows], *rare])))
        notes.append(f"To save time it used a random {len(sample):,} of the {len(cohort):,} rows.")
        cohort = sample
    return cohort, notes


def _model(cohort: Cohort, findings: Findings) -> Model:
    if cohort.classes:
        reference = reference_of(cohort.x, findings.held_out @ np.arange(len(cohort.classes)))
        return Model(findings.estimator, cohort.predictors, reference, cohort.classes)
    held_out = findings.held_out.clip(*cohort.bounds)
    return Model(
        findings.estimator,
        cohort.predictors,
        reference_of(cohort.x, held_out),
        bounds=cohort.bounds,
        intervals=intervals.Intervals.learn(held_out, cohort.y),
    )
