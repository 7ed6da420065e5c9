"""Erasing a person, exporting their data, and deleting old activity."""
