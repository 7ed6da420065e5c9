"""Read in groups, merge the findings, write and try the edits; and what all that may cost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from math import ceil

from llm.helpers import Ask, Calls, Workload
from llm.helpers.improver.brief import MAX_FINDINGS, Brief, Room
from llm.helpers.improver.choices import with_choices
from llm.helpers.improver.configuration import configure, configuring_bound
from llm.helpers.improver.corrections import with_wanted
from llm.helpers.improver.edits import editing_bound, write_edits
from llm.helpers.improver.findings import most_findings, read, reading_bound
from llm.helpers.improver.groups import Group, in_groups
from llm.helpers.improver.lines import Lines
from llm.helpers.improver.merging import merge, merging_bound
from llm.helpers.improver.proposals import propose
from llm.helpers.improver.revising import TryOut, refine, revising_bound
from llm.helpers.improver.skills import find_skills, skills_bound
from llm.helpers.improver.steps import Job, together
from rules.evidence import AnyProposal, RefusedIdea


@dataclass(frozen=True, slots=True)
class Improvement:
    proposals: list[AnyProposal]
    refused: list[RefusedIdea]
    summary: str
    shortened: int
    """How many runs were too long to be shown whole."""


def workload(brief: Brief) -> Workload:
    reading, later = _bounds(brief, *_material(brief))
    likely = [_likely(calls, 1) for calls in reading] + [_likely(calls, 0.5) for calls in later]
    return Workload(likely=tuple(likely), at_most=(*reading, *later))


async def improve(
    brief: Brief, ask: Ask, progress: Callable[[int, int], None], try_out: TryOut | None = None
) -> Improvement:
    """`progress` gets the calls made and the most there can be; in the end the two are equal."""
    groups, lines = _material(brief)
    total = sum(calls.count for part in _bounds(brief, groups, lines) for calls in part)
    made = count(1)
    job = Job(brief, ask, lambda: progress(next(made), total))
    progress(0, total)
    readings = await together(read(job, group, lines) for group in groups)
    findings = await merge(job, [finding for found in readings for finding in found], len(groups))
    acted_on = findings[:MAX_FINDINGS]
    edits = await write_edits(job, [each for each in acted_on if not each.topic], lines)
    edits = with_choices(brief, edits, [each for each in acted_on if each.topic], lines)
    edits, trial = await refine(job, edits, lines, try_out) if try_out else (edits, None)
    settings, skills = await together([configure(job, groups, findings), find_skills(job, groups)])
    proposals = [*propose(job, edits, lines), *settings, *skills]
    progress(total, total)
    return Improvement(
        proposals=proposals,
        # Replies arrive in any order.
        refused=sorted(job.refused, key=lambda idea: (idea.message, idea.idea)),
        summary=_summary(groups, len(findings), len(proposals)) + (f" {trial}" if trial else ""),
        shortened=len({label for group in groups for label in group.shortened}),
    )


def _material(brief: Brief) -> tuple[list[Group], Lines]:
    room = Room(brief.context_tokens)
    lines = Lines(brief.instructions, room, brief.agent[1].tools if brief.agent else ())
    evidence = brief.evidence if room.large else with_wanted(brief.evidence, lines)
    return in_groups(evidence, room), lines


def _bounds(brief: Brief, groups: Sequence[Group], lines: Lines) -> tuple[list[Calls], list[Calls]]:
    """The reading, which is certain, and the later steps, which depend on what it finds."""
    findings = sum(most_findings(group, Room(brief.context_tokens)) for group in groups)
    later = [
        merging_bound(brief, findings, len(groups)),
        *editing_bound(brief, min(findings, MAX_FINDINGS), lines),
        revising_bound(brief),
        *configuring_bound(brief, groups),
        *skills_bound(brief, groups),
    ]
    reading = [reading_bound(brief, group, lines) for group in groups]
    return reading, [calls for calls in later if calls.count]


def _likely(bound: Calls, share: float) -> Calls:
    """A token is about four bytes, and replies stay far below their limit."""
    return Calls(ceil(bound.count * share), bound.input_tokens // 4, bound.output_tokens // 6)


def _summary(groups: Sequence[Group], findings: int, proposals: int) -> str:
    if not groups:
        return "No answer was rated down or failed, so there was nothing to learn from."
    bad = _counted(sum(len(group.bad) + len(group.alike) for group in groups), "bad answer")
    good = len({run.label for group in groups for run in group.good})
    read = f"Read {bad}" + (f", and {_counted(good, 'good one')} as contrast." if good else ".")
    outcome = f"Proposed {_counted(proposals, 'change')}." if proposals else "Nothing applied."
    left = findings - MAX_FINDINGS
    later = (
        f" Left {_counted(left, 'finding')} with less support for another run." if left > 0 else ""
    )
    return f"{read} {outcome}{later}"


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
