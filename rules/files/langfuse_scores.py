"""Langfuse's scores, as one thumb for each trace."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rules.conversation import Thumb
from rules.files.text import listed
from rules.traces.evaluations import thumb_of
from rules.traces.messages import structure, written

_NOT_SCORES = ("tags", "input", "output", "metadata", "comments", "scores", "observations")


@dataclass(frozen=True, slots=True)
class Score:
    trace_id: str
    name: str
    label: Any
    value: Any
    comment: str | None = None


def score_of(row: dict[str, Any]) -> Score:
    """A category's value is only its number in a list."""
    value = row.get("value")
    label = row.get("stringvalue") or value
    value = value if row["datatype"] in ("NUMERIC", "BOOLEAN") else None
    comment = written(row.get("comment")) or None
    return Score(str(row["traceid"] or ""), str(row["name"]), label, value, comment)


def scores_in_columns(trace_id: str, row: dict[str, Any]) -> Iterator[Score]:
    """The table of traces has a column for each score's name, with a list of its values."""
    for name, cell in row.items():
        if name not in _NOT_SCORES and isinstance(values := structure(cell), list):
            yield from (Score(trace_id, name, value, value) for value in values)


def ratings_of(scores: list[Score]) -> tuple[dict[str, dict[str, Any]], list[str]]:
    """A trace's `rating` is down if any score is. A 1 among 2s and 5s is not up."""
    thumbs = [(score, thumb_of(score.name, score.label, score.value)) for score in scores]
    unread = dict.fromkeys(score.name for score, thumb in thumbs if thumb is None)
    given: dict[str, dict[Thumb, dict[str | None, None]]] = {}
    for score, thumb in thumbs:
        if thumb and (score.name not in unread or thumb_of("", score.label, None)):
            given.setdefault(score.trace_id, {}).setdefault(thumb, {})[score.comment] = None
    ratings = {}
    for trace_id, comments in given.items():
        worst = Thumb.DOWN if Thumb.DOWN in comments else Thumb.UP
        comment = "\n".join(filter(None, comments[worst])) or None
        ratings[trace_id] = {"rating": worst, "comment": comment}
    note = (
        f"scores of these names do not say up or down, and were not read: {listed(list(unread))}."
    )
    return ratings, [note] if unread else []
