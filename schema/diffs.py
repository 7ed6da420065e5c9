"""Text changes, computed by the server."""

import strawberry

from rules import diff
from schema.views import View, enum, field

enum(diff.DiffKind, "What became of a line.")


@strawberry.type(description="A stretch of a line.")
class DiffSegment:
    text: str = field("Its text.")
    changed: bool = field("Whether these are the words that changed.")


@strawberry.type(description="A line of a diff, or a folded stretch of unchanged lines.")
class DiffLine(View[diff.DiffLine]):
    kind: diff.DiffKind = field("What became of it.")
    old_number: int | None = field("Its number in the old text, from 1.")
    new_number: int | None = field("Its number in the new text, from 1.")
    text: str = field("The whole line, without its ending.")
    segments: list[DiffSegment] = field("The line in pieces, with the changed words marked.")
    folded: int = field("How many lines a fold hides.")
