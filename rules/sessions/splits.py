"""Which questions one attempt holds out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rules.cases import Split
from rules.splits import MIN_HELD_OUT
from rules.values import digest


class Question(NamedTuple):
    case_id: str
    input_key: str
    tag: str
    split: Split
    gradable: bool


@dataclass(frozen=True, slots=True)
class Draw:
    held_out: frozenset[str]
    """The cases that its test asks."""
    unread: frozenset[str]
    """Those, and any others that the improver may not see."""

    @property
    def missing(self) -> int:
        return max(0, MIN_HELD_OUT - len(self.held_out))


def draw(
    questions: Sequence[Question],
    material: Collection[str],
    share: float,
    session: int,
    attempt: int,
) -> Draw:
    """The same arguments give the same draw. `material` has the keys of questions that were read.

    `session` counts the sessions whose changes were accepted on this dataset. Until there is one,
    no change was chosen on the dataset's own split, so a first attempt takes that and leaves
    unread what a person held out. Every other attempt draws its own.
    """
    asked = Counter(question.input_key for question in questions)
    measurable = [
        q
        for q in questions
        if q.gradable and asked[q.input_key] == 1 and q.input_key not in material
    ]
    own = frozenset(q.case_id for q in questions if q.split is Split.HELD_OUT)
    if (session, attempt) == (0, 1):
        preferred = sorted(_evenly_by_tag(measurable, ""), key=lambda q: q.case_id not in own)
        held_out = frozenset(q.case_id for q in preferred[: len(own)])
        return Draw(held_out, held_out | own)
    size = int(share * len(questions) + 0.5)
    if attempt == 1:  # Questions that were enough for one session are enough for the next.
        size = max(size, min(len(own), MIN_HELD_OUT))
    shuffled = _evenly_by_tag(measurable, f"{session}:{attempt}")
    held_out = frozenset(q.case_id for q in shuffled[:size])
    return Draw(held_out, held_out)


def _evenly_by_tag(questions: Sequence[Question], seed: str) -> list[Question]:
    """Shuffled so that any first part has about the same share of every tag."""
    by_tag = defaultdict(list)
    for lot, question in sorted((digest(seed, q.input_key), q) for q in questions):
        by_tag[question.tag].append((lot, question))
    spread = (
        ((place + 0.5) / len(group), lot, question)
        for group in by_tag.values()
        for place, (lot, question) in enumerate(group)
    )
    return [question for _, _, question in sorted(spread)]
