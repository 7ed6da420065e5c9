"""Query and mutation roots."""
