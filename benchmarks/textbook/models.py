from django.conf import settings
from django.db import models


class Item(models.Model):
    patient = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)


class Result(models.Model):
    id = models.UUIDField(primary_key=True)
    patient = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    item = models.ForeignKey(Item, models.CASCADE)
    parameters = models.JSONField()
    correct = models.PositiveIntegerField()
    incorrect = models.PositiveIntegerField()
    omitted = models.PositiveIntegerField()
    started_at = models.DateTimeField()
    finished_at = models.DateTimeField()
