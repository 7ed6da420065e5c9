"""Whether the answers that are most alike share a procedure that is worth a skill."""

from collections.abc import Sequence

from pydantic import BaseModel

from llm.helpers import Calls
from llm.helpers.improver import prompts, steps
from llm.helpers.improver.brief import Brief, Room
from llm.helpers.improver.findings import Finding
from llm.helpers.improver.groups import Group, quotable_groups
from llm.helpers.improver.proposals import reasons_for
from llm.helpers.improver.steps import Job
from llm.helpers.improver.text import fitted, key_words
from llm.helpers.structured import object_schema
from llm.messages import Request
from rules.evidence import AnyProposal, Evidence, SkillProposal
from rules.quotes import MAX_QUOTES
from rules.values import Text

_SHORTEST_PROCEDURE = 120
_COMPARED = 2000
_LEAST_OVERLAP = 0.3


class _Skill(BaseModel):
    name: Text
    description: Text
    body: Text
    quotes: list[int]


class _Found(BaseModel):
    skills: list[_Skill]


async def find_skills(job: Job, groups: Sequence[Group]) -> list[AnyProposal]:
    group = _similar_answers(job.brief, groups)
    reply = group and await job.reply(_request(job.brief, group), _Found, "looking for a procedure")
    if not group or not reply:
        return []
    findings = (
        (each, Finding(each.description, tuple(steps.chosen(each.quotes, group.quotes))))
        for each in reply.skills[:1]
    )
    return [
        SkillProposal(
            name=each.name, description=each.description, body=each.body, **reasons_for([finding])
        )
        for each, finding in findings
        if finding.quotes
    ]


def skills_bound(brief: Brief, groups: Sequence[Group]) -> list[Calls]:
    group = _similar_answers(brief, groups)
    return [steps.bound(1, _request(brief, group), 0)] if group else []


def _similar_answers(brief: Brief, groups: Sequence[Group]) -> Group | None:
    """The largest set of long answers that share their words, if it has more than one."""
    room = Room(brief.context_tokens)
    if not (brief.agent and groups and room.large):
        return None
    long = [run for run in brief.evidence if len(run.answer) >= _SHORTEST_PROCEDURE]
    words = [set(key_words(run.answer[:_COMPARED])) for run in long]
    sets: list[list[Evidence]] = [
        [
            run
            for run, theirs in zip(long, words, strict=True)
            if len(ours & theirs) > _LEAST_OVERLAP * len(ours | theirs)
        ]
        for ours in words
    ]
    largest = max(sets, key=len, default=[])
    return quotable_groups(largest, room)[0] if len(largest) > 1 else None


def _request(brief: Brief, group: Group) -> Request:
    quotes = steps.several(steps.number_up_to(len(group.quotes)), MAX_QUOTES, least=1)
    skill = object_schema(name=steps.TEXT, description=steps.TEXT, body=steps.TEXT, quotes=quotes)
    known = fitted(
        ", ".join(brief.agent[0].skills if brief.agent else ()), Room(brief.context_tokens).note
    )
    message = f"Skills that it has: {known}\n\n{group.text}"
    return steps.request(
        prompts.SKILL, brief, message, object_schema(skills=steps.several(skill, 1))
    )
