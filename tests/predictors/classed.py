"""Simulated cohorts with classes, and what any classifying method must do with them."""

import json
from dataclasses import asdict, replace

import numpy as np

from predictors.cohort import Cohort
from predictors.folds import silently
from predictors.model import Model


def simulated(rows=120, columns=5, *, signal=3.0, gaps=0.0, classes=2, seed=0, **options):
    """`x0` and the ward tell the class, as strongly as `signal`. The second of two holds a third."""
    random = np.random.default_rng(seed)
    x, ward = random.normal(size=(rows, columns)), random.choice(["a", "b", "c"], rows)
    ranks = (signal * (x[:, 0] + 1.5 * (ward == "b")) + random.normal(size=rows)).argsort().argsort()
    y = ranks >= rows * 2 / 3 if classes == 2 else ranks * classes // rows
    cells = np.where(random.random(x.shape) < gaps, None, x)
    table = [
        {f"x{place}": value for place, value in enumerate(row)} | {"ward": str(name)}
        for row, name in zip(cells, ward, strict=True)
    ]
    return Cohort.of(table, [str(int(k)) for k in y], classes=[str(k) for k in range(classes)], **options)


AWKWARD = {
    "more columns than rows": lambda: simulated(30, 35, gaps=0.1),
    "ten classes": lambda: simulated(80, 2, classes=10),
    "one predictor": lambda: Cohort.of([{"x0": k if k % 7 else None} for k in range(30)], list(range(30))),
    "nearly empty columns": lambda: simulated(30, 6, gaps=0.93),
    "a patient with many rows": lambda: Cohort.of(
        [{"x0": k, "x1": k % 4} for k in range(60)],
        ["yes"] * 27 + ["no"] * 33,
        classes=["no", "yes"],
        patients=["first"] * 20 + [str(k) for k in range(40)],
    ),
}


def table_of(found, title):
    return next(section.tables[0].rows for section in found.sections if section.title.startswith(title))


def assert_can_be_served(found):
    json.dumps([asdict(section) for section in found.sections], allow_nan=False)
    stored = Model.loads(found.model.dumps())
    x = np.vstack([found.model.reference, np.full(len(stored.predictors), np.nan)])
    x[::2, 0] = np.nan
    together = found.model.answer(x)
    np.testing.assert_allclose(together.sum(axis=1), 1)
    np.testing.assert_allclose(np.vstack([stored.answer(row[None]) for row in x]), together, atol=1e-12)


def assert_blind_to_test_rows(method, cohort, fold):
    """A patient's held-out answer must not move with their outcome, or with the others in their fold."""
    x, y = cohort.x.copy(), cohort.y.copy()
    x[fold[1:], 0] += 50
    y[fold] = 1 - y[fold]
    before = method.run(cohort, silently).held_out
    after = method.run(replace(cohort, x=x, y=y), silently).held_out
    np.testing.assert_allclose(after[fold[0]], before[fold[0]], atol=1e-12)
    assert not np.allclose(after, before)
