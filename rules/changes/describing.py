"""A change in words."""

from rules.changes.kinds import Change


def text_of(change: Change) -> tuple[str, str]:
    return change.texts
