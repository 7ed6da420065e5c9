"""Scores that another tool or an app gave, as thumbs."""

import re
from dataclasses import dataclass
from typing import Any

from rules.conversation import Thumb
from rules.traces.messages import first, written

EVENT = "gen_ai.evaluation.result"

_UP = "up thumbsup good positive like liked helpful correct relevant pass passed 👍"
_DOWN = (
    "down thumbsdown bad negative dislike disliked unhelpful nothelpful incorrect wrong "
    "irrelevant notrelevant fail failed 👎"
)
_LABELS = dict.fromkeys(_UP.split(), Thumb.UP) | dict.fromkeys(_DOWN.split(), Thumb.DOWN)
_VALUES = dict.fromkeys(("1", "true", "yes"), Thumb.UP)
_VALUES |= dict.fromkeys(("0", "-1", "false", "no"), Thumb.DOWN)
_MORE_IS_BETTER = re.compile(r"feedback|thumb|vote|rating|(?<!un)helpful|(?<!in)correct", re.I)


@dataclass(frozen=True, slots=True)
class Evaluation:
    trace_id: str | None
    span_id: str | None
    response_id: str | None
    given_at: int
    """In nanoseconds."""
    rater: str
    thumb: Thumb | None
    comment: str | None


def thumb_of(name: str, label: Any, value: Any) -> Thumb | None:
    """A bare 1 is up only under a name that says so: for toxicity it would be down."""
    word = re.sub(r"[\s_-]", "", str(label).lower())
    if word in _LABELS or not _MORE_IS_BETTER.search(name):
        return _LABELS.get(word)
    return _VALUES.get(str(label if value is None else value).lower().removesuffix(".0"))


def read_evaluation(
    attributes: dict[str, Any], trace_id: str | None, span_id: str | None, given_at: int
) -> Evaluation:
    name, label, value, explanation = (
        attributes.get(f"gen_ai.evaluation.{key}")
        for key in ("name", "score.label", "score.value", "explanation")
    )
    rater = str(first(attributes, "user.id", "enduser.id") or name or "anonymous")[:200]
    response = attributes.get("gen_ai.response.id")
    return Evaluation(
        trace_id,
        span_id,
        str(response)[:200] if response else None,
        min(given_at, 2**63 - 1),
        rater,
        thumb_of(str(name), label, value),
        written(explanation) or None,
    )
