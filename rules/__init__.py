"""Pure functions and values, with no I/O."""
