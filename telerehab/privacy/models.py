from django.db import models

from telerehab.clinics.models import ClinicRow


class ErasedToken(ClinicRow):
    """The hash of a token whose patient was erased, so that their app is told to stop and forget."""

    digest = models.CharField(max_length=64, unique=True)
