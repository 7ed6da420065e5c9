"""Applies findings to one text: finds the line that each corrects, and rewrites only that."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from llm.helpers import Calls
from llm.helpers.improver import prompts, small, steps
from llm.helpers.improver.brief import Brief, Room
from llm.helpers.improver.findings import LESSON_SIZE, Finding, listed
from llm.helpers.improver.lines import AROUND_SIZE, Line, Lines, numbered
from llm.helpers.improver.steps import Job
from llm.helpers.improver.text import fitted, quoted
from llm.helpers.structured import object_schema
from llm.messages import Request
from rules.values import Text

_ANSWER_SIZE = 300
_LESSON_ROW = LESSON_SIZE + len("\nLesson: ")


@dataclass(frozen=True, slots=True)
class Edit:
    line: Line | None
    """None adds a line."""
    text: str
    findings: Sequence[Finding]


class _Located(BaseModel):
    lines: list[int]


class Rewritten(BaseModel):
    line: Text


async def write_edits(job: Job, findings: Sequence[Finding], lines: Lines) -> list[Edit]:
    """Findings about one line share one edit, so no two edits overlap."""
    places = await steps.together(_locate(job, finding, lines) for finding in findings)
    by_line: dict[Line, list[Finding]] = {}
    additions = []
    for finding, found in zip(findings, places, strict=True):
        if found == []:
            additions.append(addition(finding))
        for line in found or []:
            by_line.setdefault(line, []).append(finding)
    rewrites = await steps.together(
        _rewrite(job, line, about, lines) for line, about in by_line.items()
    )
    return [edit for edits in rewrites for edit in edits] + additions


def editing_bound(brief: Brief, findings: int, lines: Lines) -> tuple[Calls, ...]:
    room = Room(brief.context_tokens)
    if not lines.all:
        return ()
    shown = lines.shortlist_size + _ANSWER_SIZE + LESSON_SIZE
    locating = steps.bound(findings, _locate_request(brief, "", "", "", room.lines), shown)
    lessons = findings * _lines_per_finding(room)
    count = min(lessons, len(lines.all))
    # The lessons are shared out among the calls, so one call may show them all.
    shown = AROUND_SIZE * room.large + max(line.size for line in lines.all) + findings * _LESSON_ROW
    return locating, steps.bound(count, _rewrite_request(brief, "", "", []), shown)


def _lines_per_finding(room: Room) -> int:
    """A fact may be stated twice, but a small model that may name two lines always does."""
    return 2 if room.large else 1


async def _locate(job: Job, finding: Finding, lines: Lines) -> list[Line] | None:
    """No lines if the lesson is new, and None if the model did not say."""
    called = "".join(f"(called {call.name}) " for call in finding.run.tool_calls)
    answer = fitted(called + finding.run.answer, _ANSWER_SIZE)
    options = lines.shortlist(f"{finding.lesson} {answer}")
    if not job.room.large:
        options = small.related(options, finding.lesson, answer)
        stale = small.with_stale_figure(lines.all, finding.lesson, finding.runs)
        if obvious := stale or small.obvious(options, finding.lesson, answer):
            return [obvious]
    if not options:
        return []
    lesson = fitted(finding.lesson, LESSON_SIZE)
    request = _locate_request(job.brief, numbered(options), answer, lesson, len(options))
    doing = f"looking for the line behind {listed(finding.labels)}"
    if (located := await job.reply(request, _Located, doing)) is None:
        return None
    found = steps.chosen(located.lines, options)[: _lines_per_finding(job.room)]
    if located.lines and not found:
        job.unreadable(doing)
        return None
    return found


async def _rewrite(job: Job, line: Line, findings: list[Finding], lines: Lines) -> list[Edit]:
    lessons = [finding.lesson for finding in findings]
    request = _rewrite_request(job.brief, lines.around(line), line.text, lessons)
    rewritten = await job.reply(request, Rewritten, f"rewriting “{line.text}”")
    if rewritten is None:
        return []
    text = rewritten.line.strip()
    if job.room.large or small.is_correction(line, text, lessons[0], findings[0].run):
        return [Edit(line, text, findings)]
    return [addition(finding) for finding in findings]


def addition(finding: Finding) -> Edit:
    return Edit(None, finding.lesson, [finding])


def _locate_request(brief: Brief, rows: str, answer: str, lesson: str, options: int) -> Request:
    most = _lines_per_finding(Room(brief.context_tokens))
    schema = object_schema(lines=steps.several(steps.number_up_to(options), most))
    message = f"{rows}Bad answer: {answer}\nLesson: {lesson}"
    return steps.request(prompts.LOCATE, brief, message, schema)


def _rewrite_request(brief: Brief, around: str, line: str, lessons: list[str]) -> Request:
    rows = "".join(f"\nLesson: {fitted(lesson, LESSON_SIZE)}" for lesson in lessons)
    message = f"{around}Line: {quoted(line)}{rows}"
    return steps.request(prompts.REWRITE, brief, message, object_schema(line=steps.TEXT))
