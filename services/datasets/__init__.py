"""Datasets and their versioned cases."""
