from django.db import models

from telerehab.clinics.models import ClinicRow, Record, Staff


class Import(Record):
    """A file on its way in through the admin. Once that is over, only its mapping and counts are kept."""

    class State(models.TextChoices):
        UPLOADED = "uploaded"
        CHECKING = "checking"
        CHECKED = "checked"  # its report says whether it can be saved
        SAVING = "saving"
        DONE = "done"

    staff = models.ForeignKey(Staff, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20)
    state = models.CharField(max_length=10, choices=State, default=State.UPLOADED)
    revision = models.PositiveIntegerField(default=0)  # rises whenever a worker is asked
    columns = models.JSONField()
    samples = models.JSONField()  # for each column, its first different values
    mapping = models.JSONField(default=dict)
    rows_read = models.PositiveIntegerField(default=0)
    report = models.JSONField(default=dict)

    @property
    def is_with_a_worker(self) -> bool:
        return self.state in (self.State.CHECKING, self.State.SAVING)


class Piece(ClinicRow):
    """Part of an import's file. It is in the database because web and workers may share no disk."""

    upload = models.ForeignKey(Import, models.CASCADE, related_name="pieces")
    content = models.BinaryField()
