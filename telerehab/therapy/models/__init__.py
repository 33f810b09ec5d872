from telerehab.therapy.models.concerns import Concern, Problem
from telerehab.therapy.models.learning import Calibration, Clustering, Evaluation
from telerehab.therapy.models.plans import Block, Exclusion, Item, Session, Treatment
from telerehab.therapy.models.results import Result, Void

__all__ = [
    "Block",
    "Calibration",
    "Clustering",
    "Concern",
    "Evaluation",
    "Exclusion",
    "Item",
    "Problem",
    "Result",
    "Session",
    "Treatment",
    "Void",
]
