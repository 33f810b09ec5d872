"""Difficulty from a probabilistic model of the patient and the task.

Each run has a logit, which `response` turns into a score. The logit is the sum of what is true of
every patient (`effects`, learned by `fitting` and kept as a `calibration`) and what is particular to
this one (`variation`, `setbacks`). `abilities` infers the second from one patient's runs, and `policy`
aims with it.
"""
