"""Decides whether a proposed change to the instructions may become a suggestion."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules import variables
from rules.anchoring import Anchor, Unusable, apply_all, collisions, fit_wording, locate
from rules.evidence import AnyProposal, RefusalReason, RefusedIdea, TextProposal
from rules.personal_details import detail_keys, personal_details, without_personal_details
from rules.redaction import MARKER, credentials, redact
from rules.spec import MAX_INSTRUCTIONS
from rules.unsupported import unsupported
from rules.words import TOKEN_BUT_BACKTICK, Words

MAX_IDEA_LENGTH = 600


@dataclass(frozen=True)
class Vetted:
    anchor: Anchor
    replacement: str
    """Ready for `rewrite`: with the draft's line endings, and an append's line break."""
    unsupported: list[str]
    """Numbers, URLs and names that are in neither the evidence nor the instructions."""


def vet(
    instructions: str, proposal: TextProposal, evidence_texts: Sequence[str], order: int
) -> Vetted:
    """Anchor a proposal, or raise `Unusable`."""
    anchor = locate(instructions, proposal.passage, proposal.occurrence, order)
    replacement = fit_wording(instructions, anchor, proposal.replacement)
    _require_change(instructions, proposal, anchor, replacement)
    require_sound(instructions, apply_all(instructions, [(anchor, replacement)]))
    return Vetted(anchor, replacement, vet_wording(instructions, replacement, evidence_texts))


def vet_together(instructions: str, edits: Sequence[tuple[Anchor, str]]) -> None:
    """Raise `Unusable` if the last edit takes a variable, or the room, that the others left."""
    later = {max(pair) for pair in collisions(dict(enumerate(anchor for anchor, _ in edits)))}
    together = [edit for number, edit in enumerate(edits) if number not in later]
    require_sound(instructions, apply_all(instructions, together))


def vet_wording(present: str, new: str, evidence_texts: Sequence[str]) -> list[str]:
    """Raise `Unusable` for text that must not enter an agent, and list what may be invented."""
    _refuse_credentials(present, new)
    _refuse_personal_details(present, new, evidence_texts)
    return unsupported(new, [present, *evidence_texts])


def safe_idea(text: str) -> str:
    """A refused idea fit to list and log: short, with no credential or personal detail."""
    safe = without_personal_details(redact(text)).strip()
    return safe if len(safe) <= MAX_IDEA_LENGTH else safe[: MAX_IDEA_LENGTH - 1] + "…"


def refused_as(problem: Unusable, proposal: AnyProposal) -> RefusedIdea:
    return RefusedIdea(reason=problem.reason, message=str(problem), idea=safe_idea(proposal.idea))


def safe_refusal(refused: RefusedIdea) -> RefusedIdea:
    return refused.model_copy(update={"idea": safe_idea(refused.idea)})


def _require_change(
    instructions: str, proposal: TextProposal, anchor: Anchor, replacement: str
) -> None:
    if replacement == anchor.text or proposal.replacement == proposal.passage:
        raise Unusable(RefusalReason.NOTHING_CHANGED, "It changes nothing.")
    if anchor.append and not replacement.strip():
        raise Unusable(RefusalReason.NOTHING_CHANGED, "It adds nothing.")
    if anchor.append and _as_lines(replacement) in _as_lines(instructions):
        raise Unusable(RefusalReason.NOTHING_CHANGED, "The instructions already say this.")


def _as_lines(text: str) -> str:
    return "\n".join(["", *filter(None, map(str.strip, text.splitlines())), ""])


def require_sound(old: str, new: str) -> None:
    """Raise `Unusable` if the new instructions pass their limit, or lack a variable of the old."""
    if len(new) > MAX_INSTRUCTIONS:
        message = f"It makes the text longer than {MAX_INSTRUCTIONS:,} characters."
        raise Unusable(RefusalReason.TOO_LONG, message)
    if lost := sorted(variables.names(old) - variables.names(new)):
        listed = ", ".join("{{" + name + "}}" for name in lost)
        raise Unusable(RefusalReason.VARIABLE_LOST, f"It removes {listed} from the instructions.")


def _refuse_credentials(instructions: str, replacement: str) -> None:
    found = credentials(replacement)
    if found and not found <= credentials(instructions):
        raise Unusable(RefusalReason.CREDENTIAL, "It puts a credential into the agent.")
    if MARKER in replacement and MARKER not in instructions:
        message = "It copies the place of a redacted credential into the agent."
        raise Unusable(RefusalReason.CREDENTIAL, message)


def _refuse_personal_details(instructions: str, replacement: str, evidence: Sequence[str]) -> None:
    details = personal_details(replacement)
    copied = detail_keys(evidence) - detail_keys([instructions]) if details else set()
    for detail in details:
        if detail.key in copied:
            message = f"It copies a person's {detail.kind} from the evidence into the agent."
            raise Unusable(RefusalReason.PERSONAL_DETAILS, message)


def gist(text: str) -> str:
    """The same for wordings that differ only in case, spacing, quotation marks or a full stop."""
    return Words(text, TOKEN_BUT_BACKTICK).spaced.casefold().strip(" .")
