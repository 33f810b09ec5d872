"""What a column's name tells: that it identifies, or when it was measured."""

import re
from dataclasses import dataclass
from typing import Self

PERSON = "patient|subject|subj|usubj|participant|person|client|record|reference|ref|mrn"
NUMBER = "id|identifier|no|nr|num|number|code|ref|reference"
PATIENT_ID = re.compile(
    rf"({PERSON})({NUMBER})?|(pat|pt|study|case|nhs|medicalrecord)(id|no|number)|id({PERSON})?|pid"
)
OTHER_ID = re.compile(
    rf"(row|index|serial)({NUMBER})?|(first|last|full|sur|{PERSON})?name|hospital(no|number)"
)
ID_WORDS = {"id", "uuid", "guid", "mrn", "identifier"}

DAYS = {"d|days?": 1, "w|wks?|weeks?": 7, "m|mos?|months?": 365 / 12, "y|yrs?|years?": 365}
START = "baseline|base|bl|pre|admission|adm|admit|initial|entry|before"
END = "discharge|disch|dis|dc|post|follow up|followup|fu|final|end|exit|after"
VISIT = "t|v|visit|time"
UNIT = "|".join(DAYS)
TIME = rf"{START}|{END}|(?:{UNIT}|{VISIT}) \d+|(?!10 m\b)\d+ (?:{UNIT})"  # 10m is the walk test
CHANGE_WORDS = {"change", "gain", "delta", "diff", "difference", "improvement"}


def words(name: str) -> list[str]:
    """patientID, patient_id and Patient ID are the same two words."""
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def is_patient_id(name: str) -> bool:
    return bool(PATIENT_ID.fullmatch("".join(words(name))))


def is_id(name: str) -> bool:
    parts = words(name)
    return is_patient_id(name) or bool(ID_WORDS.intersection(parts) or OTHER_ID.fullmatch("".join(parts)))


@dataclass(frozen=True)
class Timed:
    """A name such as barthel_w12, as what was measured and when."""

    measure: str
    clock: str | None = None  # times can be compared only on the same one
    time: float = 0

    @classmethod
    def of(cls, name: str) -> Self:
        text = " ".join(words(re.sub(r"\(\D*\)$", "", name)) or words(name))  # less a unit, such as (m/s)
        found = re.fullmatch(rf"(?P<measure>.+?)(?: at)? (?P<time>{TIME})", text)
        found = found or re.fullmatch(rf"(?P<time>{TIME}) (?P<measure>.+)", text)
        if not found:
            return cls(text)
        measure, unit = found["measure"], re.sub(r"\d+", "", found["time"]).strip()
        count = int(re.sub(r"\D", "", found["time"]) or 0)
        for spellings, days in DAYS.items():
            if re.fullmatch(spellings, unit):
                return cls(measure, "days", count * days)
        if re.fullmatch(VISIT, unit):
            return cls(measure, "visits", count)
        if re.fullmatch(START, unit):
            return cls(measure, "start")
        return cls(measure, "discharge" if unit.startswith("d") else unit.replace("follow up", "followup"))

    def gives_away(self, outcome: Self) -> str | None:
        """Why it could not be known when the outcome is to be predicted."""
        if self.clock and self.clock == outcome.clock and self.time >= outcome.time:
            when = "at the same time as" if self.time == outcome.time else "later than"
            return f"it looks measured {when} the outcome"
        if (parts := set(self.measure.split())) & CHANGE_WORDS and (
            parts - CHANGE_WORDS == set(outcome.measure.split())
        ):
            return "it looks worked out from the outcome"
        return None

    def is_earlier_score_of(self, outcome: Self) -> bool:
        if self.measure != outcome.measure or outcome.clock == "start":
            return False
        if self.clock == outcome.clock:
            return self.time < outcome.time
        return self.clock in ("start", None)
