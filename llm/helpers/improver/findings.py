"""What the evidence teaches, whichever text is changed to apply it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import BaseModel

from llm.helpers import Calls
from llm.helpers.improver import prompts, steps, topics
from llm.helpers.improver.brief import Brief, Room
from llm.helpers.improver.corrections import is_choice
from llm.helpers.improver.groups import Group, Quote
from llm.helpers.improver.lines import Lines
from llm.helpers.improver.small import new_figures
from llm.helpers.improver.steps import Job
from llm.helpers.improver.text import fitted
from llm.helpers.structured import object_schema
from llm.messages import Request
from rules.evidence import Evidence, Wanted
from rules.values import Text

LESSON_SIZE = 500
"""The bytes of a lesson that later steps show."""

_QUOTES_PER_RUN = 3
_FIGURES_SIZE = 60


@dataclass(frozen=True, slots=True)
class Finding:
    lesson: str
    """A fact or a rule, worded so that it can stand in the instructions."""
    quotes: tuple[Quote, ...]
    topic: str = ""
    """Set where the lesson is a plain rule that sends this topic to a label or a tool."""

    @property
    def runs(self) -> list[Evidence]:
        return list({quote.run.label: quote.run for quote in self.quotes}.values())

    @property
    def wanted(self) -> Wanted | None:
        return next((run.wanted for run in self.runs if run.wanted), None)

    @property
    def run(self) -> Evidence:
        """The first answer that shows it."""
        return self.quotes[0].run

    @property
    def labels(self) -> list[str]:
        return [run.label for run in self.runs]


class _Stated(BaseModel):
    lesson: Text
    quotes: list[int]


class _Reading(BaseModel):
    findings: list[_Stated]


async def read(job: Job, group: Group, lines: Lines) -> list[Finding]:
    whole = Finding("", (*group.quotes, *group.alike))
    wanted = None if job.room.large else whole.wanted
    if wanted and is_choice(wanted, len(whole.runs), lines):
        topic = await topics.topic_of(job, whole.runs)
        return (
            [Finding(topics.rule(job.brief, topic, wanted), whole.quotes, topic)] if topic else []
        )
    found = await _read(job, group, lines)
    return [replace(finding, quotes=(*finding.quotes, *group.alike)) for finding in found]


async def _read(job: Job, group: Group, lines: Lines) -> list[Finding]:
    about = " ".join(quote.citation.text for quote in group.quotes)
    request = _request(job.brief, group, lines.background(about))
    doing = f"reading {listed([run.label for run in group.bad])}"
    reading = await job.reply(request, _Reading, doing)
    stated = reading.findings[: most_findings(group, job.room)] if reading else []
    found = [Finding(s.lesson.strip(), tuple(steps.chosen(s.quotes, group.quotes))) for s in stated]
    supported = [finding for finding in found if finding.lesson and finding.quotes]
    if len(supported) < len(found):
        job.unreadable(doing)
    return supported


def reading_bound(brief: Brief, group: Group, lines: Lines) -> Calls:
    """Asking for the topic in its place takes no more."""
    return steps.bound(1, _request(brief, group, ""), lines.background_size)


def most_findings(group: Group, room: Room) -> int:
    """One answer can have two faults, but a small model that may go on repeats itself."""
    return len(group.bad) + room.large


def listed(labels: Sequence[str]) -> str:
    """As a person would name them: "A", "A and B", "A, B, C and 4 more"."""
    names = [*labels[:3], f"{len(labels) - 3} more"] if len(labels) > 4 else labels
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _request(brief: Brief, group: Group, background: str) -> Request:
    room = Room(brief.context_tokens)
    numbers = steps.number_up_to(len(group.quotes))
    quotes = steps.several(numbers, _QUOTES_PER_RUN * len(group.bad), least=1)
    finding = object_schema(lesson=steps.TEXT, quotes=quotes)
    schema = object_schema(findings=steps.several(finding, most_findings(group, room)))
    message = background + group.text
    if not room.large and (figures := new_figures(group.bad[0])):
        message += prompts.MUST_STATE.format(fitted(figures, _FIGURES_SIZE))
    return steps.request(prompts.READ, brief, message, schema, _notes(brief, room))


def _notes(brief: Brief, room: Room) -> str:
    dismissed = (change.replacement or f"Delete: {change.passage}" for change in brief.dismissed)
    notes = {"Test results": brief.statistics, "Dismissed before": "\n".join(dismissed)}
    return "\n".join(f"{name}: {fitted(text, room.note)}" for name, text in notes.items() if text)
