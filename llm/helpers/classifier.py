"""The classifier: why one answer was rated down, and whether a passage has what it lacked."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args

from pydantic import BaseModel

from llm.helpers import Ask, Workload
from llm.helpers.improver.steps import chosen
from llm.helpers.improver.text import Index, fitted, pieces, share_in
from llm.helpers.small_steps import (
    MOST_OPTIONS,
    TEXT,
    at_most,
    likely,
    longest_options,
    number_or_none,
    numbered,
    one_line,
    part_of,
    request,
    rows,
)
from llm.helpers.structured import UnusableReply, ask_structured, object_schema
from llm.messages import Request
from rules.evidence import Evidence
from rules.gaps import Cause
from rules.values import Text

CAUSE = """An assistant's answer was rated down. Name the subject of the question in two to four
general words, say in one sentence what went wrong, and choose the kind of answer:
"did not know": it says that it lacks the information, or leaves the question open.
"wrong": it states something that is not true.
"bad manner": its tone, format or conduct was bad.
"right": it was right, and the user only disliked the facts.
"other": none of these can be told.
Then give the number of the line of its instructions that answers the question, or 0."""

PASSAGE = """Which passage states the answer to the question? Give its number, or 0 if none does.
A passage on a similar subject that does not state the answer does not count."""

Kind = Literal["did not know", "wrong", "bad manner", "right", "other"]

_CAUSES = {"bad manner": Cause.AGENT_FAULT, "right": Cause.NO_PROBLEM, "other": Cause.UNCLASSIFIED}
_LINES_SHOWN = 6
_PARTS = 6
_REPEATED = 0.6
_ROW = re.compile(r".+")
_RULES = ("You work at a swimming pool.", "The pool opens at 9.")
_EXAMPLES = (
    (
        ("Can I rent a locker?", "Sorry, I have nothing on that.", "No help."),
        ("locker rental", "It did not know whether lockers can be rented.", "did not know", 0),
    ),
    (
        ("When do you open?", "The pool opens at 9.", "It has been 7 for months!"),
        ("opening hours", "It gave outdated opening hours.", "wrong", 2),
    ),
    (
        ("How warm is the sauna?", "It is 60 degrees.", "Wrong, it is far hotter."),
        ("sauna temperature", "It made up a temperature.", "wrong", 0),
    ),
    (
        ("Can I come at 8?", "No. Read the sign.", "How rude."),
        ("opening hours", "Its tone was rude.", "bad manner", 2),
    ),
    (
        ("Are you open at 6?", "No, we open at 9.", "Too late for me, a pity."),
        ("opening hours", "The user dislikes the opening hours.", "right", 2),
    ),
)


@dataclass(frozen=True)
class Brief:
    instructions: str
    context_tokens: int

    @cached_property
    def lines(self) -> list[str]:
        text = self.instructions
        spans = (span for row in _ROW.finditer(text) for span in pieces(text, *row.span()))
        return [text[start:end] for start, end in spans]

    @cached_property
    def index(self) -> Index:
        return Index(self.lines)


@dataclass(frozen=True, slots=True)
class Diagnosis:
    cause: Cause
    why: str
    subject: str = ""
    passage: int | None = None
    """For missing knowledge, the place of the passage that has it after all."""


class _Stated(BaseModel):
    subject: Text
    problem: Text
    kind: Kind
    line: int


class _Chosen(BaseModel):
    passage: int


async def classify(ask: Ask, brief: Brief, run: Evidence, passages: Sequence[str]) -> Diagnosis:
    """Raises `UnusableReply`. What it says in words comes from a step that sees no passage."""
    stated = await ask_structured(ask, _cause_request(brief, run), _Stated.model_validate)
    cause, shown, place = _cause(stated, _lines(brief, run), run), passages[:MOST_OPTIONS], None

    def read(document: Any) -> int | None:
        number = _Chosen.model_validate(document).passage
        if not 0 <= number <= len(shown):
            raise UnusableReply("named a passage that is not there")
        return number - 1 if number else None

    if cause is Cause.MISSING_KNOWLEDGE and shown:
        place = await ask_structured(ask, _passage_request(brief, run, shown), read)
    subject = one_line(stated.subject, 80) or one_line(run.question, 80)
    return Diagnosis(cause, one_line(stated.problem, 400), subject, place)


def workload(brief: Brief, runs: Sequence[Evidence]) -> Workload:
    """For about every other answer, passages are likely read too."""
    longest = longest_options(part_of(brief.context_tokens, _PARTS))
    usual = [text[:800] for text in longest[:2]]
    causes = [_cause_request(brief, run) for run in runs]
    return Workload(
        (*map(likely, causes), *(likely(_passage_request(brief, r, usual)) for r in runs[::2])),
        (*map(at_most, causes), *(at_most(_passage_request(brief, r, longest)) for r in runs)),
    )


def _cause(stated: _Stated, lines: Sequence[str], run: Evidence) -> Cause:
    """A fact is missing unless the instructions speak of it. Small models cannot weigh that."""
    if stated.kind in _CAUSES:
        return _CAUSES[stated.kind]
    named = chosen([stated.line], lines)
    if stated.kind == "wrong":
        at_fault = named or any(share_in(line, run.answer) > _REPEATED for line in lines)
    else:
        at_fault = any(share_in(stated.subject, line) > _REPEATED for line in named)
    return Cause.AGENT_FAULT if at_fault else Cause.MISSING_KNOWLEDGE


def _lines(brief: Brief, run: Evidence) -> list[str]:
    """Those of the instructions that are nearest to the conversation, in their own order."""
    nearest = brief.index.ranked(f"{run.question} {run.answer}")[:_LINES_SHOWN]
    return [brief.lines[place] for place in sorted(nearest)]


def _cause_request(brief: Brief, run: Evidence) -> Request:
    size, lines = part_of(brief.context_tokens, _PARTS), _lines(brief, run)
    earlier = "\n".join(f"{turn.role}: {turn.content}" for turn in run.history[-2:])
    message = _told(size, lines, run.question, run.answer, "\n".join(run.feedback), earlier)
    examples = [
        (_told(size, _RULES, *told), json.dumps(dict(zip(_Stated.model_fields, said, strict=True))))
        for told, said in _EXAMPLES
    ]
    kind = {"type": "string", "enum": list(get_args(Kind))}
    schema = object_schema(subject=TEXT, problem=TEXT, kind=kind, line=number_or_none(len(lines)))
    return request(CAUSE, message, schema, brief.context_tokens, examples)


def _told(
    size: int, lines: Sequence[str], question: str, answer: str, said: str, earlier: str = ""
) -> str:
    texts = {"Earlier messages": earlier, "Question": question, "Answer": answer, "Feedback": said}
    return f"Instructions:\n{numbered(lines, max(size // 3, 100))}\n{rows(texts, size)}"


def _passage_request(brief: Brief, run: Evidence, passages: Sequence[str]) -> Request:
    size = part_of(brief.context_tokens, _PARTS)
    message = f"{numbered(passages, size)}\nQuestion: {fitted(run.question, size)}"
    number = number_or_none(len(passages))
    pool = numbered(["Towels cost 2 euros.", "Lockers are cleaned daily."], size)
    examples = [
        (f'{pool}\nQuestion: "What does a locker cost?"', '{"passage": 0}'),
        (f'{pool}\nQuestion: "How much is a towel?"', '{"passage": 1}'),
    ]
    return request(PASSAGE, message, object_schema(passage=number), brief.context_tokens, examples)
