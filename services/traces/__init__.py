"""Traces and evaluation results from OpenTelemetry, as runs and ratings."""
