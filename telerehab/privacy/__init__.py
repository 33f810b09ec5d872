"""Erasing a patient, across all the apps below."""
