"""Eval runs."""
