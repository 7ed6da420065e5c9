"""A new skill, or an idea for one."""

from typing import Any, Literal, Self

from pydantic import Field

from rules.changes.kinds.base import Kind, PartChange
from rules.changes.kinds.binding import with_binding
from rules.changes.paths import Path
from rules.spec import NamedText, Spec
from rules.values import Name, Text, Value, digest

ANSWERS_FOR_A_SKILL = 3


class _NewSkill(Value):
    name: Name
    description: Text = Field(min_length=1, max_length=10_000)
    body: Text = Field(min_length=1, max_length=100_000)


def new_skill(name: str, description: str, body: str) -> NamedText:
    checked = _NewSkill.parse({"name": name, "description": description, "body": body})
    return NamedText(**dict(checked))


class SkillChange(PartChange):
    type: Literal["skill"]
    skill: NamedText
    answers: int
    """In how many different answers the procedure was found."""
    own: NamedText | None = None
    kept: NamedText | None = None

    @property
    def wording(self) -> NamedText:
        return self.skill if self.own is None else self.own

    @property
    def title(self) -> str:
        return f"Add the skill {self.wording.name}"

    @property
    def texts(self) -> tuple[str, str]:
        return "", f"{self.wording.description}\n\n{self.wording.body}"

    @property
    def kind(self) -> Kind:
        return Kind.SKILL

    @property
    def part(self) -> Path:
        return "skills", self.wording.name

    @property
    def gist(self) -> str:
        return digest(self.skill.name.casefold())

    @property
    def is_prose(self) -> bool:
        return True

    @property
    def is_idea(self) -> bool:
        return self.answers < ANSWERS_FOR_A_SKILL

    @property
    def is_editable(self) -> bool:
        return True

    def reworded(self, spec: Spec, wording: str) -> Self:
        return self.but(own=new_skill(self.skill.name, self.skill.description, wording))

    def write(self, data: dict[str, Any]) -> dict[str, Any]:
        return with_binding(data, self.part, adding=not self.applied)
