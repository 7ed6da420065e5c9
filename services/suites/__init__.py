"""Suites: a dataset, an environment and a threshold, run by hand or by a trigger."""
