"""Whether a setting, and not a text, is behind the most telling bad answers."""

import json
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from llm.helpers import Calls
from llm.helpers.improver import prompts, steps
from llm.helpers.improver.brief import MAX_FINDINGS, Brief, Room
from llm.helpers.improver.findings import LESSON_SIZE, Finding, listed
from llm.helpers.improver.groups import Group
from llm.helpers.improver.proposals import reasons_for
from llm.helpers.improver.steps import Job
from llm.helpers.improver.text import fitted
from llm.helpers.structured import object_schema
from llm.messages import Request
from rules.changes.policy import RULES
from rules.evidence import AnyProposal, RefusalReason, SettingProposal
from rules.values import Text

_MOST = 3
_SHOWN = {"description", "model", "model_settings", "max_steps", "capabilities", "approvals"}
_SHOWN |= {"specialists", "knowledge", "context_files", "mcp_servers"}
_LESSON_ROW = LESSON_SIZE + len("Dealt with already: \n")


class _Setting(BaseModel):
    setting: Text
    target: Text | None = None
    value: Text
    reason: Text
    quotes: list[int]


class _Configured(BaseModel):
    settings: list[_Setting]


async def configure(
    job: Job, groups: Sequence[Group], findings: Sequence[Finding]
) -> list[AnyProposal]:
    if not _applies(job.brief, groups):
        return []
    lessons = "".join(
        f"Dealt with already: {fitted(f.lesson, LESSON_SIZE)}\n" for f in findings[:MAX_FINDINGS]
    )
    doing = f"looking for a setting behind {listed([run.label for run in groups[0].bad])}"
    reply = await job.reply(_request(job.brief, groups[0], lessons), _Configured, doing)
    return [
        found
        for each in (reply.settings if reply else ())
        if (found := _proposal(job, each, groups[0]))
    ]


def configuring_bound(brief: Brief, groups: Sequence[Group]) -> list[Calls]:
    if not _applies(brief, groups):
        return []
    return [steps.bound(1, _request(brief, groups[0], ""), MAX_FINDINGS * _LESSON_ROW)]


def _applies(brief: Brief, groups: Sequence[Group]) -> bool:
    """A small model changes whatever setting it is shown."""
    return bool(brief.agent and groups) and Room(brief.context_tokens).large


def _proposal(job: Job, stated: _Setting, group: Group) -> SettingProposal | None:
    finding = Finding(stated.reason, tuple(steps.chosen(stated.quotes, group.quotes)))
    if not finding.quotes:
        job.refuse(RefusalReason.UNSUPPORTED, "No quote supports this setting.", stated.setting)
        return None
    named = {"setting": stated.setting[:200], "target": stated.target and stated.target[:500]}
    return SettingProposal(**named, value=_value(stated.value), **reasons_for([finding]))


def _value(written: str) -> Any:
    """Strict schemas have no "any value", so it comes as JSON. Text may come without its quotes."""
    try:
        return json.loads(written)
    except (ValueError, RecursionError):
        return written


def _request(brief: Brief, group: Group, lessons: str) -> Request:
    assert brief.agent
    spec, catalogue = brief.agent
    size = Room(brief.context_tokens).note
    setting = object_schema(
        setting={"type": "string", "enum": sorted(RULES.keys() - {"tool.description"})},
        target={"type": ["string", "null"]},
        value=steps.TEXT,
        reason=steps.TEXT,
        quotes=steps.several(steps.number_up_to(len(group.quotes)), 6, least=1),
    )
    present = fitted(spec.model_dump_json(include=_SHOWN, exclude_none=True), size)
    available = fitted(
        catalogue.model_dump_json(exclude={"tools": {"__all__": {"description"}}}), size
    )
    message = f"Settings: {present}\nAvailable: {available}\n{lessons}\n{group.text}"
    return steps.request(
        prompts.CONFIGURE, brief, message, object_schema(settings=steps.several(setting, _MOST))
    )
