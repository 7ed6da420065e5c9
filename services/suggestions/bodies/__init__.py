"""Improving a skill or a context file. Applying its new body takes effect at once."""
