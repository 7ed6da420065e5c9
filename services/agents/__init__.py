"""Agents, their drafts and their versions."""
