"""The drafter: a section of a document for each question. What no source states, it marks."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from llm.helpers import Ask, Workload
from llm.helpers.improver.text import fitted, share_in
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
)
from llm.helpers.structured import UnusableReply, ask_structured, object_schema
from llm.messages import Request
from rules.evidence import Evidence
from rules.gaps import placeholder
from rules.unsupported import unsupported
from rules.values import Text

SECTION = """You write one section of a help document, for a question that users asked.
Give a short, general heading in the question's language. Give the number of the source that \
states the answer, or 0 if none does. Then write the answer in one to three plain sentences, with \
facts from that source only. With source 0, leave the text empty. Name no person."""

_PARTS = MOST_OPTIONS + 1
_FROM_SOURCE = 0.3
"""A text with a smaller share of its words from its source was not written from it."""
_EXAMPLES = (
    (
        ["Useless, my friend rents one at desk B for 3 euros.", "Towels cost 2 euros."],
        "hi, can i rent a locker??",
        {
            "heading": "Locker rental",
            "source": 1,
            "text": "Lockers are rented at desk B for 3 euros.",
        },
    ),
    (
        ["That was no help.", "The pool is heated to 28 degrees."],
        "How warm is the sauna?",
        {"heading": "Sauna temperature", "source": 0, "text": ""},
    ),
)


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    text: str
    passage: int | None = None
    """The place of the passage that it rests on. None if it rests on a comment, or on nothing."""


class _Written(BaseModel):
    heading: Text
    source: int
    text: Text


async def write_section(
    ask: Ask, context_tokens: int, run: Evidence, passages: Sequence[str]
) -> Section:
    """Its sources are the comments and the passages, and never the agent's own answer.

    Raises `UnusableReply`.
    """
    comments, sources = _sources(run, passages)

    def read(document: Any) -> _Written:
        written = _Written.model_validate(document)
        if not written.heading.strip() or not 0 <= written.source <= len(sources):
            raise UnusableReply("had no heading, or named a source that is not there")
        return written

    written = await ask_structured(ask, _request(context_tokens, run.question, sources), read)
    heading, text = one_line(written.heading, 120), one_line(written.text, 2000)
    source = sources[written.source - 1] if written.source else ""
    if share_in(text, source) < _FROM_SOURCE:
        return Section(heading, placeholder(heading))
    place = written.source - 1 - comments
    return Section(heading, _marked(text, source, run.question), place if place >= 0 else None)


def assemble(title: str, sections: Sequence[Section]) -> str:
    """Markdown. Nothing is said twice, and a heading with facts needs no placeholder."""
    by_heading: dict[str, list[Section]] = {}
    for section in {each.text.casefold(): each for each in sections}.values():
        by_heading.setdefault(section.heading.casefold(), []).append(section)
    parts = [f"# {title[:1].upper()}{title[1:]}"]
    for same in by_heading.values():
        stated = [each for each in same if each.text != placeholder(each.heading)] or same
        parts.append("\n".join([f"## {same[0].heading}", *(each.text for each in stated)]))
    return "\n\n".join(parts) + "\n"


def workload(context_tokens: int, runs: Sequence[Evidence]) -> Workload:
    longest = longest_options(part_of(context_tokens, _PARTS))
    usual = [text[:800] for text in longest[:2]]
    return Workload(
        tuple(likely(_request(context_tokens, r.question, _sources(r, usual)[1])) for r in runs),
        tuple(at_most(_request(context_tokens, run.question, longest)) for run in runs),
    )


def _sources(run: Evidence, passages: Sequence[str]) -> tuple[int, list[str]]:
    """How many of them are comments, which come first."""
    comments = ["\n".join(run.feedback)] if run.feedback else []
    return len(comments), [*comments, *passages][:MOST_OPTIONS]


def _marked(text: str, source: str, question: str) -> str:
    """A number, name or address that the model invented gives way to a placeholder."""
    invented = sorted(unsupported(text, [source, question]), key=len, reverse=True)
    if not invented:
        return text
    pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, invented))})(?![\d])"
    return re.sub(
        pattern, lambda found: placeholder("number" if found[0][0].isdigit() else "name"), text
    )


def _request(context_tokens: int, question: str, sources: Sequence[str]) -> Request:
    size = part_of(context_tokens, _PARTS)

    def told(sources: Sequence[str], question: str) -> str:
        return f"{numbered(sources, size) or 'No sources.'}\nQuestion: {fitted(question, size)}"

    number = number_or_none(len(sources))
    schema = object_schema(heading=TEXT, source=number, text=TEXT)
    examples = [(told(given, asked), json.dumps(said)) for given, asked, said in _EXAMPLES]
    return request(SECTION, told(sources, question), schema, context_tokens, examples)
