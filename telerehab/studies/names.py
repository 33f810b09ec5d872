"""What a column's name tells: that it identifies, or when it was measured."""

import math
import re
from dataclasses import dataclass
from typing import Self

PERSON = "patient|subject|subj|usubj|participant|person|client|record|reference|ref|mrn"
NUMBER = "id|identifier|no|nr|num|number|code|ref|reference"
PATIENT_ID = re.compile(
    rf"({PERSON})({NUMBER})?|(pat|pt|study|case|nhs|medicalrecord)(id|no|number)|id({PERSON})?|pid"
    rf"|hospital(no|number)|(full|{PERSON})?name"
)
OTHER_ID = re.compile(rf"(row|index|serial)({NUMBER})?|(first|last|sur)name")
ID_WORDS = {"id", "uuid", "guid", "mrn", "identifier"}
DATE_WORDS = {"date", "dob", "timestamp", "born", "admitted", "discharged"}

DAYS = {"d|days?": 1, "w|wks?|weeks?": 7, "m|mos?|months?": 365 / 12, "y|yrs?|years?": 365}
START = "baseline|base|bl|pre|admission|adm|admit|initial|entry|before"
END = "discharge|disch|dis|dc|post|final|end|exit|after"
FOLLOW_UP = "follow up|followup|fu"
PHASES = START, END, FOLLOW_UP
VISIT = "t|v|visit|time"
UNIT = "|".join(DAYS)
COUNTED = rf"(?:{UNIT}|{VISIT}) \d+|(?!10 m\b)\d+ (?:{UNIT})"  # 10m is the walk test
TIME = "|".join([*PHASES, COUNTED])
PLAIN_TIME = rf"baseline|admission|discharge|follow up|followup|{COUNTED}"  # unlike days_after_stroke
PLACINGS = (
    rf"(?P<measure>.+?)(?: at)? (?P<time>{TIME})(?P<rest>)",
    rf"(?P<measure>)(?P<time>{TIME}) (?P<rest>.+)",
    rf"(?P<measure>.+?)(?: at)? (?P<time>{PLAIN_TIME})(?P<rest> .+)",
)
SAME_VISIT = 0.1  # week 12, day 90 and month 3 are within this share of each other
CHANGE_WORDS = {"change", "gain", "delta", "diff", "difference", "improvement"}


def words(name: str) -> list[str]:
    """patientID, patient_id and Patient ID are the same two words."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_patient_id(name: str) -> bool:
    return bool(PATIENT_ID.fullmatch("".join(words(name))))


def is_id(name: str) -> bool:
    parts = words(name)
    return is_patient_id(name) or bool(ID_WORDS.intersection(parts) or OTHER_ID.fullmatch("".join(parts)))


def is_date(name: str) -> bool:
    """A spreadsheet's dates can be saved as counts of days, which look like any number."""
    return bool(DATE_WORDS.intersection(words(name)))


@dataclass(frozen=True)
class Timed:
    """A name such as barthel_w12, as what was measured and when."""

    measure: str
    clock: str | None = None  # times can be compared only on the same one
    time: float = 0

    @classmethod
    def of(cls, name: str) -> Self:
        text = " ".join(words(re.sub(r"\(\D*\)$", "", name)) or words(name))  # less a unit, such as (m/s)
        found = next(filter(None, (re.fullmatch(placing, text) for placing in PLACINGS)), None)
        if not found:
            return cls(text)
        measure, unit = found["measure"] + found["rest"], re.sub(r"\d+", "", found["time"]).strip()
        count = int(re.sub(r"\D", "", found["time"]) or 0)
        for spellings, days in DAYS.items():
            if re.fullmatch(spellings, unit):
                return cls(measure, "days", count * days)
        if re.fullmatch(VISIT, unit):
            return cls(measure, "visits", count)
        return cls(measure, "phases", next(at for at, each in enumerate(PHASES) if re.fullmatch(each, unit)))

    @property
    def is_start(self) -> bool:
        return bool(self.clock) and self.time == 0

    def gives_away(self, outcome: Self) -> str | None:
        """Why it could not be known when the outcome is to be predicted."""
        if self.clock and (self.clock == outcome.clock or outcome.is_start):
            if math.isclose(self.time, outcome.time, rel_tol=SAME_VISIT):
                return "it looks measured at the same time as the outcome"
            if self.time > outcome.time:
                return "it looks measured later than the outcome"
        if self._is_change_in(outcome):
            return "it looks worked out from the outcome"
        if self.time and outcome._is_change_in(self) and self.clock != outcome.clock:
            return "it looks like the score that the outcome is worked out from"
        return None

    def may_follow(self, outcome: Self) -> bool:
        """It is after the start, and the names do not tell which came first."""
        return self.time > 0 and self.clock != outcome.clock

    def is_earlier_score_of(self, outcome: Self) -> bool:
        if self.measure != outcome.measure or outcome.is_start:
            return False
        return self.time < outcome.time if self.clock == outcome.clock else self.time == 0

    def _is_change_in(self, score: Self) -> bool:
        parts = set(self.measure.split())
        return bool(parts & CHANGE_WORDS) and parts - CHANGE_WORDS == set(score.measure.split())
