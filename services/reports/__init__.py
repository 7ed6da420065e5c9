"""Evaluations by selector, and their report files."""
