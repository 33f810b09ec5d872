from telerehab.therapy.models.concerns import Concern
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
    "Result",
    "Session",
    "Treatment",
    "Void",
]
