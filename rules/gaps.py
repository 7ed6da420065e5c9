"""Why answers went wrong, which gaps belong together, and what a knowledge draft still lacks."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from rules.documents.keywords import keywords

SAME_MEANING = 0.6
"""A cosine similarity of the local embedding model."""
SAME_WORDS = 0.5

_PLACEHOLDER = re.compile(r"\[FILL IN:[^\[\]]*\]")


class Cause(StrEnum):
    """In the order in which people are shown them."""

    MISSING_KNOWLEDGE = "missing_knowledge"
    COVERED = "covered"
    AGENT_FAULT = "agent_fault"
    UNCLASSIFIED = "unclassified"
    NO_PROBLEM = "no_problem"


@dataclass(frozen=True)
class Subject:
    """What was looked for, with the fingerprint of the question that led to it."""

    text: str
    question_key: str
    vector: bytes | None = None

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(keywords(self.text))


def closest(subject: Subject, others: Sequence[Subject]) -> int | None:
    """The place of the one that is about the same. Of equally close ones, the first."""
    margins = [_margin(subject, other) for other in others]
    best = max(margins, default=0)
    return margins.index(best) if best > 0 else None


def _margin(one: Subject, other: Subject) -> float:
    if one.question_key == other.question_key or one.text.casefold() == other.text.casefold():
        return 1
    if one.vector and other.vector:
        import numpy as np

        similarity = np.frombuffer(one.vector, "<f4") @ np.frombuffer(other.vector, "<f4")
        return float(similarity) - SAME_MEANING
    shared = 2 * len(one.words & other.words) / max(len(one.words) + len(other.words), 1)
    return shared - SAME_WORDS


def is_about(text: str, subjects: Iterable[Subject]) -> bool:
    """Whether a text has at least half of the words of one of these subjects."""
    words = set(keywords(text))
    return any(0 < len(each.words) <= 2 * len(each.words & words) for each in subjects)


def placeholder(what: str) -> str:
    return f"[FILL IN: {what.replace('[', '(').replace(']', ')')}]"


def placeholders(text: str) -> list[str]:
    return _PLACEHOLDER.findall(text)


def file_stem(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.casefold()))[:80] or "draft"
