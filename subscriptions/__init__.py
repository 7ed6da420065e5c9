"""Subscription roots, the event relay and fan-out."""
