"""The lines in which a draft differs from its version, and what a review may say about them."""

import json
from enum import StrEnum

from rules.diff import DiffKind, line_diff
from rules.evidence import Citation, TextProposal
from rules.spec import Spec
from rules.values import Text, Value


class Effect(StrEnum):
    IMPROVES = "improves"
    RISKS = "risks"
    REMOVES = "removes"


class ChangedLine(Value):
    part: str
    """The key of the spec."""
    added: bool
    """Whether the draft has it. Otherwise only the version does."""
    number: int
    text: Text


class Remark(Value):
    """What a reviewer claims. Nothing about it is checked yet."""

    line: int
    """Which of the changed lines, from 1."""
    effect: Effect
    statement: Text
    citations: tuple[Citation, ...] = ()
    mend: Text | None = None
    """A better wording for an added line, or the wording in which a removed one should return."""

    @property
    def claims_support(self) -> bool:
        return self.effect is Effect.IMPROVES or bool(self.citations)


def parts_that_differ(old: Spec, new: Spec) -> dict[str, tuple[str, str]]:
    before, after = old.model_dump(mode="json"), new.model_dump(mode="json")
    return {
        key: (_as_text(before[key]), _as_text(after[key]))
        for key in before
        if before[key] != after[key]
    }


def changed_lines(old: Spec, new: Spec) -> list[ChangedLine]:
    return [
        ChangedLine(
            part=part,
            added=line.kind is DiffKind.ADDED,
            number=line.new_number or line.old_number or 0,
            text=line.text,
        )
        for part, texts in parts_that_differ(old, new).items()
        for line in line_diff(*texts, context=0)
        if line.kind in (DiffKind.ADDED, DiffKind.REMOVED) and line.text.strip(" \t[]{},")
    ]


def mend_of(instructions: str, line: ChangedLine, remark: Remark) -> TextProposal | None:
    """The change that a remark proposes: reword an added line, or bring a removed one back."""
    if remark.effect is Effect.IMPROVES or remark.mend is None or line.part != "instructions":
        return None
    passage = line.text if line.added else ""
    before = "\n".join(instructions.split("\n")[: line.number - 1])
    return TextProposal(
        passage=passage,
        occurrence=before.count(passage) + 1 if passage else None,
        replacement=remark.mend,
        rationale=remark.statement,
        expected_effect="The draft keeps what the last version did right.",
        citations=remark.citations,
    )


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False)
