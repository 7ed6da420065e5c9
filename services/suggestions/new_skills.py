"""The skill behind an accepted suggestion."""

from itertools import count

from sqlmodel import col, select

from models.knowledge import Skill
from models.suggestions import Suggestion
from rules.changes.kinds import SkillChange
from rules.permissions import Visibility
from rules.spec import NamedText
from services.access.policy import visible
from services.knowledge.bodies import create_body
from services.work.transaction import Tx

STEM = 90
"""How much of a name is kept, to leave room for a number."""


def with_real_skill(tx: Tx, suggestion: Suggestion, change: SkillChange) -> SkillChange:
    """Create its skill, private, unless the one from an earlier acceptance still reads the same."""
    wanted = change.wording
    skill = visible(tx, Skill, [suggestion.skill_id or ""]).get(suggestion.skill_id or "")
    if skill is None or not _reads_as(skill, wanted):
        name = _free_name(tx, wanted.name)
        skill = create_body(tx, Skill, name, wanted.description, wanted.body, Visibility.PRIVATE)
        suggestion.skill_id = skill.id
    return (
        change
        if skill.name == wanted.name
        else change.but(own=wanted.model_copy(update={"name": skill.name}))
    )


def _reads_as(skill: Skill, wanted: NamedText) -> bool:
    """Its name may be numbered, because the wanted one was taken."""
    stem, _, number = skill.name.rpartition("-")
    named = skill.name == wanted.name or (stem == wanted.name[:STEM] and number.isdigit())
    return named and (skill.description, skill.body) == (wanted.description, wanted.body)


def _free_name(tx: Tx, name: str) -> str:
    stem = name[:STEM]
    alike = (
        Skill.organisation_id == tx.organisation_id,
        col(Skill.name).startswith(stem, autoescape=True),
    )
    taken = set(tx.db.exec(select(Skill.name).where(*alike)))
    return (
        name
        if name not in taken
        else next(f"{stem}-{n}" for n in count(2) if f"{stem}-{n}" not in taken)
    )
