"""Agents, their drafts and versions, and the environments that serve them."""
