"""Treatments, their plans and their results."""
