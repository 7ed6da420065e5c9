"""The skills and context files that a candidate reads, with their current bodies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from models.knowledge import Body, ContextFile, Skill
from rules.capabilities import SKILL_TOOL
from rules.spec import Candidate, NamedText, Spec
from rules.tools import ToolKind, tools_of
from services.knowledge import bodies
from services.work.transaction import Tx


@dataclass(frozen=True)
class Material:
    skills: dict[str, NamedText]
    context: tuple[NamedText, ...]
    skill_tool: str
    """What the model calls the tool that loads a skill."""

    @cached_property
    def prompt(self) -> str:
        """What follows the instructions: each context file whole, and a line for each skill."""
        parts = [f"# {file.name}\n{file.body}" for file in self.context]
        if self.skills:
            lines = "".join(f"\n- {s.name}: {s.description}" for s in self.skills.values())
            parts.append(f"# Skills\nWhen one fits the task, call {self.skill_tool} first.{lines}")
        return "\n\n".join(parts)

    @cached_property
    def context_names(self) -> list[str]:
        return [file.name for file in self.context]

    def texts(self) -> list[dict[str, Any]]:
        return [text.stored() for text in (*self.skills.values(), *self.context)]


def load_material(tx: Tx, candidate: Candidate) -> Material:
    spec = candidate.spec
    skills = _texts(bodies.load(tx, Skill, spec.skills), candidate.skill_bodies)
    context = _texts(bodies.load(tx, ContextFile, spec.context_files), candidate.context_bodies)
    override = spec.tool_overrides.get(SKILL_TOOL)
    return Material(
        {skill.name: skill for skill in (*skills, *candidate.temporary_skills)},
        (*context, *candidate.extra_context),
        (override and override.name) or SKILL_TOOL,
    )


def for_app(spec: Spec, material: Material, model: str) -> dict[str, Any]:
    """The spec as an app reads it: with bodies in place of names, and overrides applied."""
    tools = [
        {
            "name": tool.name,
            "shown_name": tool.shown_name,
            "description": tool.description,
            "parameters": tool.parameters,
            "writes": tool.writes,
            "needs_approval": tool.needs_approval,
        }
        for tool in tools_of(spec, {})
        if tool.kind is ToolKind.APP
    ]
    return spec.model_dump(mode="json") | {
        "provider_model": model,
        "tools": tools,
        "skills": [skill.model_dump() for skill in material.skills.values()],
        "context_files": [file.model_dump() for file in material.context],
    }


def _texts(rows: Sequence[Body], replaced: Mapping[str, str]) -> list[NamedText]:
    return [
        NamedText(name=row.name, description=row.description, body=replaced.get(row.name, row.body))
        for row in rows
    ]
