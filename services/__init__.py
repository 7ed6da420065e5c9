"""Use cases and queries, one subpackage per area."""
