"""The skill behind an accepted suggestion."""

from itertools import count

from sqlmodel import col, select

from models.knowledge import Skill
from models.suggestions import Suggestion
from rules.changes.kinds import SkillChange
from rules.permissions import Visibility
from services.access.policy import visible
from services.knowledge.bodies import create_body
from services.work.transaction import Tx


def with_real_skill(tx: Tx, suggestion: Suggestion, change: SkillChange) -> SkillChange:
    """Create its skill, private, unless the one from an earlier acceptance still reads the same."""
    wanted = change.wording
    skill = visible(tx, Skill, [suggestion.skill_id or ""]).get(suggestion.skill_id or "")
    if skill is None or skill.body != wanted.body or not skill.name.startswith(wanted.name):
        name = _free_name(tx, wanted.name)
        skill = create_body(tx, Skill, name, wanted.description, wanted.body, Visibility.PRIVATE)
        suggestion.skill_id = skill.id
    return (
        change
        if skill.name == wanted.name
        else change.but(own=wanted.model_copy(update={"name": skill.name}))
    )


def _free_name(tx: Tx, name: str) -> str:
    stem = name[:90]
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
