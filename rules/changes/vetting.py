"""Turns any proposal into a change, or says why it cannot be one."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules import proposals, quotes
from rules.anchoring import Unusable
from rules.changes.applying import collisions
from rules.changes.catalogue import Catalogue
from rules.changes.kinds import Change, SkillChange, TextChange
from rules.changes.kinds.skill import new_skill
from rules.changes.policy import vet_setting
from rules.errors import Refusal
from rules.evidence import AnyProposal, Evidence, RefusalReason, SkillProposal, TextProposal
from rules.spec import Spec


@dataclass(frozen=True, slots=True)
class Desk:
    """All that a proposal is checked against."""

    spec: Spec
    catalogue: Catalogue
    evidence: Sequence[Evidence]
    dismissed: Sequence[Change]
    alongside: Sequence[Change] = ()
    """What the same request has proposed so far."""
    waiting: Sequence[Change] | None = None
    """For a request that adds to the waiting changes: those, which it must keep clear of."""

    @property
    def evidence_texts(self) -> list[str]:
        return [text for each in self.evidence for text in each.texts]


@dataclass(frozen=True, slots=True)
class Vetted:
    change: Change
    quotes: quotes.Verified
    unsupported: list[str]


def vet(desk: Desk, proposal: AnyProposal, order: int) -> Vetted:
    """`order` grows with each suggestion. Raises `Unusable`."""
    sources = {each.label: each.quotable for each in desk.evidence}
    verified = quotes.verify(proposal.citations, sources)
    change: Change
    if isinstance(proposal, TextProposal):
        change, unsupported = _text(desk, proposal, order)
    else:
        change = (
            _skill(desk, proposal, verified)
            if isinstance(proposal, SkillProposal)
            else vet_setting(desk.spec, proposal, desk.catalogue)
        )
        unsupported = _vet_prose(desk, change) if change.is_prose else []
    if change.gist in (each.gist for each in desk.dismissed):
        raise Unusable(RefusalReason.DISMISSED_BEFORE, "The same change was dismissed before.")
    if desk.waiting is not None:
        _require_clear_of(change, (*desk.waiting, *desk.alongside))
    return Vetted(change, verified, unsupported)


def _text(desk: Desk, proposal: TextProposal, order: int) -> tuple[TextChange, list[str]]:
    instructions = desk.spec.instructions
    found = proposals.vet(instructions, proposal, desk.evidence_texts, order)
    change = TextChange.at(found.anchor, found.replacement)
    edits = [c for c in (*desk.alongside, change) if isinstance(c, TextChange)]
    proposals.vet_together(instructions, [(c.anchor, c.replacement) for c in edits])
    return change, found.unsupported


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


def _vet_prose(desk: Desk, change: Change) -> list[str]:
    before, after = change.texts
    tools = (f"{tool.name} {tool.description}" for tool in desk.catalogue.tools)
    present = "\n".join((desk.spec.instructions, before, *tools, *desk.catalogue.models))
    return proposals.vet_wording(present, after, desk.evidence_texts)


def _require_clear_of(change: Change, others: Sequence[Change]) -> None:
    if any(c.gist == change.gist or collisions({"new": change, "old": c}) for c in others):
        message = "A suggestion that changes the same thing is already waiting."
        raise Unusable(RefusalReason.ALREADY_WAITING, message)
