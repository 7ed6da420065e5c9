"""Turns any proposal into a change, or says why it cannot be one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from rules import proposals, quotes
from rules.anchoring import Unusable, fit_wording
from rules.changes.catalogue import Catalogue
from rules.changes.describing import text_of
from rules.changes.kinds import BindingChange, Change, SettingChange, SkillChange, TextChange
from rules.changes.policy import EDITABLE, vet_setting, worded
from rules.errors import Refusal, invalid
from rules.evidence import AnyProposal, Evidence, RefusalReason, SkillProposal, TextProposal
from rules.spec import NamedText, Spec
from rules.values import Name, Text, Value, digest, storable


@dataclass(frozen=True, slots=True)
class Desk:
    """All that a proposal is checked against."""

    spec: Spec
    catalogue: Catalogue
    evidence: Sequence[Evidence]
    dismissed: Sequence[Change]
    alongside: Sequence[Change] = ()
    """What the same request has proposed so far."""


@dataclass(frozen=True, slots=True)
class Vetted:
    change: Change
    quotes: quotes.Verified
    unsupported: list[str]


class _NewSkill(Value):
    name: Name
    description: Text = Field(min_length=1, max_length=10_000)
    body: Text = Field(min_length=1, max_length=100_000)


def vet(desk: Desk, proposal: AnyProposal, order: int) -> Vetted:
    """`order` grows with each suggestion. Raises `Unusable`."""
    verified = quotes.verify(
        proposal.citations, {each.label: each.quotable for each in desk.evidence}
    )
    texts = [text for each in desk.evidence for text in each.texts]
    if isinstance(proposal, TextProposal):
        earlier = [(c.passage, c.replacement) for c in desk.dismissed if isinstance(c, TextChange)]
        found = proposals.vet(desk.spec.instructions, proposal, texts, earlier, order)
        text = TextChange(
            type="text",
            passage=found.anchor.text,
            replacement=found.replacement,
            anchor=found.anchor,
        )
        edits = [c for c in (*desk.alongside, text) if isinstance(c, TextChange)]
        proposals.vet_together(desk.spec.instructions, [(c.anchor, c.replacement) for c in edits])
        return Vetted(text, verified, found.unsupported)
    if isinstance(proposal, SkillProposal):
        change: Change = _skill(desk, proposal, verified)
    else:
        change = vet_setting(desk.spec, proposal, desk.catalogue)
    if _gist(change) in map(_gist, desk.dismissed):
        raise Unusable(RefusalReason.DISMISSED_BEFORE, "The same change was dismissed before.")
    return Vetted(change, verified, _vet_words(desk, change, texts))


def reworded(spec: Spec, change: Change, wording: str) -> Change:
    """The change with a person's wording for its passage, value or body."""
    if isinstance(change, TextChange):
        own: Any = fit_wording(spec.instructions, change.anchor, storable(wording))
        unchanged = own == change.passage
    elif isinstance(change, SkillChange):
        own, unchanged = new_skill(change.skill.name, change.skill.description, wording), False
    elif isinstance(change, SettingChange) and change.setting in EDITABLE:
        own = _own_value(spec, change, storable(wording))
        unchanged = own.shown == change.before.shown
    else:
        raise invalid(
            "Only a text or a single value can be edited. Accept this one, or dismiss it."
        )
    if unchanged:
        raise invalid("This wording changes nothing. Dismiss the suggestion instead.", "text")
    return change.but(own=own)


def is_editable(change: Change) -> bool:
    single = isinstance(change, SettingChange) and change.setting in EDITABLE
    return single or isinstance(change, TextChange | SkillChange)


def new_skill(name: str, description: str, body: str) -> NamedText:
    return NamedText(
        **dict(_NewSkill.parse({"name": name, "description": description, "body": body}))
    )


def _own_value(spec: Spec, change: SettingChange, wording: str) -> Any:
    try:
        is_text = change.path[-1] in ("name", "description")
        return worded(spec, change.path, wording if is_text else json.loads(wording))
    except Unusable as problem:
        raise invalid(str(problem), "text") from None
    except (ValueError, RecursionError):
        raise invalid("Give a number, true or false, or null for the default.", "text") from None


def _skill(desk: Desk, proposal: SkillProposal, verified: quotes.Verified) -> SkillChange:
    """Only quotes from the answers themselves show a procedure. Comments do not."""
    try:
        skill = new_skill(proposal.name, proposal.description, proposal.body)
    except Refusal as refusal:
        raise Unusable(RefusalReason.INVALID_VALUE, f"The skill is not valid. {refusal}") from None
    if skill.name in desk.spec.skills:
        raise Unusable(RefusalReason.NOTHING_CHANGED, "The agent has a skill of this name.")
    answers = {each.label: each.answer for each in desk.evidence}
    showing = {c.label for c in verified.kept if quotes.find_quote(c.text, answers[c.label])}
    return SkillChange(type="skill", skill=skill, answers=len(showing))


def _vet_words(desk: Desk, change: Change, evidence_texts: list[str]) -> list[str]:
    before, after = text_of(change)
    is_text = isinstance(change, SettingChange) and isinstance(change.after.shown, str)
    if not is_text and not isinstance(change, SkillChange):
        return []
    tools = (f"{tool.name} {tool.description}" for tool in desk.catalogue.tools)
    present = "\n".join((desk.spec.instructions, before, *tools, *desk.catalogue.models))
    return proposals.vet_wording(present, after, evidence_texts)


def _gist(change: Change) -> str:
    if isinstance(change, SkillChange):
        return digest(change.skill.name.casefold())
    if isinstance(change, BindingChange):
        return digest(change.place, change.name, change.bind)
    place = change.path if isinstance(change, SettingChange) else ()
    return digest(change.type, place, text_of(change)[1].casefold().split())
