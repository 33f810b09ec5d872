"""Clinics, their staff and tokens, and the audit trail."""
