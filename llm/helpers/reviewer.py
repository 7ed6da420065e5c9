"""The reviewer: says what the changed lines of a draft improve, risk and remove."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

from pydantic import BaseModel

from llm import tokens
from llm.helpers import Ask, Calls, Workload
from llm.helpers.improver import steps
from llm.helpers.improver.brief import Brief, Room
from llm.helpers.improver.groups import Group, quotable_groups
from llm.helpers.improver.steps import Job, Step
from llm.helpers.improver.text import Index, fitted
from llm.helpers.structured import object_schema
from llm.messages import Request
from rules.evidence import Citation, RefusedIdea
from rules.review import ChangedLine, Effect, Remark
from rules.values import Text

_LINE_SIZE = 600
_REMARKS_PER_CALL = 4

REVIEW = Step(
    task=(
        "Someone changed the numbered lines of an assistant. The answers below were given before "
        "that. Say what a changed line does to them: it improves a bad answer, it risks a good "
        "one, or it removes something that was needed. Give the line's number, and the numbers "
        "of the quotes that show it. Give no finding for a line that has no bearing on them."
    ),
    advice=(
        "Claim only what the quotes show. A removed rule is worth a finding without any quote if "
        "nothing takes its place. For a risk or a removal, `mend` is a better wording of the added "
        "line, or the wording in which the removed line should return; otherwise it is null."
    ),
    examples=(
        (
            'Line 1, added: "The pool opens at 7."\nLine 2, removed: "Towels are free."\n\n'
            'Rated down:\n[1] Question: "When does the pool open?"\n[2] Answer: "At 9."\n'
            '[3] Feedback: "It opens at 7!"',
            {
                "findings": [
                    {
                        "line": 1,
                        "effect": "improves",
                        "statement": "The assistant now knows that the pool opens at 7.",
                        "quotes": [2, 3],
                        "mend": None,
                    }
                ]
            },
        ),
    ),
    long_reply=True,
)


@dataclass(frozen=True, slots=True)
class Review:
    remarks: list[Remark]
    refused: list[RefusedIdea]
    shortened: int


@dataclass(frozen=True, slots=True)
class _Reading:
    """One request: a group of answers, and the numbers of the changed lines shown beside it."""

    group: Group
    numbers: list[int]
    request: Request


class _Stated(BaseModel):
    line: int
    effect: Effect
    statement: Text
    quotes: list[int]
    mend: Text | None = None


class _Reply(BaseModel):
    findings: list[_Stated]


def workload(brief: Brief, lines: Sequence[ChangedLine]) -> Workload:
    requests = [reading.request for reading in _readings(brief, lines)]
    likely = (
        Calls(1, tokens.of_request(r, tokens.likely), r.settings.max_tokens // 8) for r in requests
    )
    return Workload(tuple(likely), tuple(steps.bound(1, request, 0) for request in requests))


async def review(
    brief: Brief, lines: Sequence[ChangedLine], ask: Ask, progress: Callable[[int, int], None]
) -> Review:
    readings, made = _readings(brief, lines), count(1)
    job = Job(brief, ask, lambda: progress(next(made), len(readings)))
    found = await steps.together(_read(job, reading) for reading in readings)
    shortened = {label for reading in readings for label in reading.group.shortened}
    refused = sorted(job.refused, key=lambda idea: idea.message)
    return Review(
        _merged([remark for remarks in found for remark in remarks]), refused, len(shortened)
    )


def _readings(brief: Brief, lines: Sequence[ChangedLine]) -> list[_Reading]:
    """Each group meets the lines nearest to it in words. Lines that met none are read alone."""
    room = Room(brief.context_tokens)
    at_once = max(1, room.instructions // _LINE_SIZE)
    index = Index(line.text for line in lines)
    met = [
        (group, sorted(index.ranked(group.text)[:at_once]))
        for group in quotable_groups(brief.evidence, room)
    ]
    left = sorted(set(range(len(lines))).difference(*(places for _, places in met)))
    nothing = Group((), (), "There are no answers about these lines.", (), frozenset())
    met += [(nothing, left[at : at + at_once]) for at in range(0, len(left), at_once)]
    return [
        _reading(brief, group, [lines[place] for place in places], places) for group, places in met
    ]


def _reading(brief: Brief, group: Group, shown: list[ChangedLine], places: list[int]) -> _Reading:
    rows = "".join(_row(number, line) for number, line in enumerate(shown, 1))
    finding = object_schema(
        line=steps.number_up_to(len(shown)),
        effect={"type": "string", "enum": list(Effect)},
        statement=steps.TEXT,
        quotes=steps.several(steps.number_up_to(len(group.quotes)), min(len(group.quotes), 6)),
        mend={"type": ["string", "null"]},
    )
    most = _REMARKS_PER_CALL if Room(brief.context_tokens).large else 1
    request = steps.request(
        REVIEW, brief, f"{rows}\n{group.text}", object_schema(findings=steps.several(finding, most))
    )
    return _Reading(group, [place + 1 for place in places], request)


def _row(number: int, line: ChangedLine) -> str:
    where = "" if line.part == "instructions" else f" in {line.part}"
    what = "added" if line.added else "removed"
    return f"Line {number}, {what}{where}: {fitted(line.text, _LINE_SIZE)}\n"


async def _read(job: Job, reading: _Reading) -> list[Remark]:
    reply = await job.reply(reading.request, _Reply, "reviewing the changed lines")
    return [_remark(stated, reading) for stated in (reply.findings if reply else ())]


def _remark(stated: _Stated, reading: _Reading) -> Remark:
    """A number that was not offered becomes a line, or a quote, that will not be found."""
    quotes = reading.group.quotes
    invented = Citation(label="", text="")
    return Remark(
        line=next(iter(steps.chosen([stated.line], reading.numbers)), 0),
        effect=stated.effect,
        statement=stated.statement,
        citations=tuple(
            quotes[n - 1].citation if 1 <= n <= len(quotes) else invented
            for n in dict.fromkeys(stated.quotes)
        ),
        mend=stated.mend,
    )


def _merged(remarks: list[Remark]) -> list[Remark]:
    """One remark for each line and effect, with the quotes of all."""
    merged: dict[tuple[int, Effect], Remark] = {}
    for remark in remarks:
        first = merged.get((remark.line, remark.effect), remark)
        citations = tuple(dict.fromkeys((*first.citations, *remark.citations)))
        merged[remark.line, remark.effect] = first.model_copy(
            update={"citations": citations, "mend": first.mend or remark.mend}
        )
    return sorted(merged.values(), key=lambda remark: remark.line)
