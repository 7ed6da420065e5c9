"""Runs, ratings and the runner."""
