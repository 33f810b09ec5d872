"""Patients, their assessments and their devices."""
