"""Findings with one cause become one, and the best supported come first."""

from collections.abc import Sequence
from math import ceil

from pydantic import BaseModel

from llm.helpers import Calls
from llm.helpers.improver import prompts, small, steps
from llm.helpers.improver.brief import Brief, Room
from llm.helpers.improver.findings import LESSON_SIZE, Finding, listed
from llm.helpers.improver.steps import Job
from llm.helpers.improver.text import alike, fitted
from llm.helpers.structured import object_schema
from llm.messages import Request
from rules.evidence import RefusalReason
from rules.values import Text

_AT_ONCE = 40
_PATTERN = 3
"""So many answers that fail one check suggest a rule for all, such as a format."""
_ROW_SIZE = LESSON_SIZE + len("[40]  (answers: 1000000)\n")


class _Set(BaseModel):
    numbers: list[int]
    lesson: Text


class _Merged(BaseModel):
    sets: list[_Set]


async def merge(job: Job, findings: Sequence[Finding], groups: int) -> list[Finding]:
    """Ties keep the order of the evidence."""
    batches = [findings[at : at + _AT_ONCE] for at in range(0, len(findings), _AT_ONCE)]
    by_model = _needs_model(job.room, groups)
    merged = await steps.together(_merge_batch(job, batch, by_model) for batch in batches)
    ranked = _ranked([finding for batch in merged for finding in batch])
    if len(batches) > 1:
        ranked[:_AT_ONCE] = await _merge_batch(job, ranked[:_AT_ONCE], by_model)
    return [finding for finding in _ranked(ranked) if _is_general(job, finding)]


def merging_bound(brief: Brief, findings: int, groups: int) -> Calls:
    batches = ceil(findings / _AT_ONCE) if _needs_model(Room(brief.context_tokens), groups) else 0
    frame = _request(brief, "", _AT_ONCE)
    return steps.bound(batches + (batches > 1), frame, min(findings, _AT_ONCE) * _ROW_SIZE)


def _needs_model(room: Room, groups: int) -> bool:
    """One group's findings are distinct already, and a small model joins unrelated ones."""
    return room.large and groups > 1


def _is_general(job: Job, finding: Finding) -> bool:
    if job.room.large or finding.topic or len(finding.labels) >= _PATTERN:
        return True
    if not small.only_repeats_a_check(finding.lesson, finding.run):
        return True
    message = f"The model drew no lesson from {listed(finding.labels)}; it repeated the check."
    job.refuse(RefusalReason.REPLY_UNREADABLE, message, finding.lesson)
    return False


def _ranked(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: -len(finding.labels))


async def _merge_batch(job: Job, batch: Sequence[Finding], by_model: bool) -> list[Finding]:
    findings = _without_repeats(batch, job.room)
    if not by_model or len(findings) < 2:
        return findings
    rows = "\n".join(
        f"[{n}] {fitted(finding.lesson, LESSON_SIZE)} (answers: {len(finding.labels)})"
        for n, finding in enumerate(findings, 1)
    )
    merged = await job.reply(_request(job.brief, rows, len(findings)), _Merged, "merging findings")
    return _joined(findings, merged.sets if merged else [])


def _without_repeats(findings: Sequence[Finding], room: Room) -> list[Finding]:
    distinct: dict[str, Finding] = {}
    for finding in findings:
        earlier = (known.lesson for known in distinct.values() if _repeats(finding, known, room))
        lesson = next(earlier, finding.lesson)
        distinct[lesson] = _join(lesson, [distinct.get(lesson, finding), finding])
    return list(distinct.values())


def _repeats(finding: Finding, known: Finding, room: Room) -> bool:
    if alike(finding.lesson, known.lesson):
        return True
    return not room.large and small.same_correction(known.lesson, known.run, finding.run)


def _joined(findings: list[Finding], sets: list[_Set]) -> list[Finding]:
    """A finding joins the first set that names it. One that no set names stays as it is."""
    alone, joined = dict(enumerate(findings)), {}
    for one in sets:
        places = [
            place for place in steps.chosen(one.numbers, range(len(findings))) if place in alone
        ]
        if len(places) > 1 and one.lesson.strip():
            joined[min(places)] = _join(one.lesson.strip(), [alone.pop(place) for place in places])
    return [finding for _, finding in sorted((alone | joined).items())]


def _join(lesson: str, findings: list[Finding]) -> Finding:
    quotes = {quote.citation: quote for finding in findings for quote in finding.quotes}
    return Finding(lesson, tuple(quotes.values()), findings[0].topic)


def _request(brief: Brief, rows: str, count: int) -> Request:
    one = object_schema(numbers=steps.several(steps.number_up_to(count), count), lesson=steps.TEXT)
    return steps.request(prompts.MERGE, brief, rows, object_schema(sets=steps.several(one, count)))
