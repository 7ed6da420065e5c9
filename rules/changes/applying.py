"""Writes changes into a spec and takes them out again. Nothing else in the spec moves."""

from collections.abc import Iterable, Mapping
from itertools import combinations

from rules import anchoring, proposals, variables
from rules.anchoring import Anchor, Unusable
from rules.changes.kinds import Change, SkillChange, TextChange
from rules.errors import Refusal, invalid
from rules.spec import MAX_INSTRUCTIONS, Candidate, Spec

Changes = Mapping[str, Change]
"""All open changes to one draft, under keys that stay the same."""


def fits(spec: Spec, change: Change) -> bool:
    """Whether it can be applied or, if it is applied, reverted."""
    if isinstance(change, TextChange):
        return change.anchor.fits
    try:
        change.toggled(spec)
    except Refusal:
        return False
    return True


def require_harmless(spec: Spec, change: Change) -> None:
    """Refuse a fitting change that would take the instructions' last use of a variable, or make
    them too long. Other decisions since it was proposed, or a person's wording, can do that."""
    if not isinstance(change, TextChange):
        return
    text, at = spec.instructions, change.anchor
    nearby = variables.names(at.before + at.text + at.after)
    if nearby or len(text) + len(change.wording) > MAX_INSTRUCTIONS:
        _require_sound(text, anchoring.apply_all(text, [(at, change.fitted(text))]))


def toggle(spec: Spec, changes: Changes, key: str) -> tuple[Spec, dict[str, Change]]:
    """Apply one change or, if it is applied, take it out again. The others follow."""
    change = changes[key]
    if isinstance(change, TextChange):
        spec, moved = _rewritten(spec, changes, key, change)
    else:
        moved = {**changes, key: change.prepared(spec, changes.values())}
        spec = change.toggled(spec)
    worded = moved[key].as_undecided() if change.applied else moved[key]
    return spec, moved | {key: worded.but(applied=not change.applied)}


def follow(old: Spec, new: Spec, changes: Changes) -> dict[str, Change]:
    """The changes after an edit by hand."""
    return _moved(changes, anchoring.follow(old.instructions, new.instructions, _anchors(changes)))


def collisions(changes: Changes) -> list[tuple[str, str]]:
    """Pairs of which only one can be applied."""
    parts = {key: change.part for key, change in changes.items() if change.part}
    overlapping = [
        (one, other)
        for (one, here), (other, there) in combinations(parts.items(), 2)
        if here[: len(there)] == there[: len(here)]
    ]
    return anchoring.collisions(_anchors(changes)) + overlapping


def resulting_spec(spec: Spec, changes: Iterable[Change]) -> Spec:
    """The draft that accepting all of these gives."""
    texts = []
    for change in changes:
        if isinstance(change, TextChange):
            texts.append((change.anchor, change.fitted(spec.instructions)))
        else:
            spec = change.toggled(spec)
    instructions = anchoring.apply_all(spec.instructions, texts)
    _require_sound(spec.instructions, instructions)
    return _with_instructions(spec, instructions)


def candidate_with(spec: Spec, changes: Iterable[Change]) -> Candidate:
    """The same for a check, where a new skill exists for that run only."""
    every = list(changes)
    skills = tuple(change.wording for change in every if isinstance(change, SkillChange))
    others = (change for change in every if not isinstance(change, SkillChange))
    return Candidate(spec=resulting_spec(spec, others), temporary_skills=skills)


def _rewritten(
    spec: Spec, changes: Changes, key: str, change: TextChange
) -> tuple[Spec, dict[str, Change]]:
    if change.applied:
        text = change.restored(spec.instructions)
        changes = {**changes, key: change.but(passage=text)}
    else:
        text = change.fitted(spec.instructions)
    instructions, anchors = anchoring.rewrite(spec.instructions, _anchors(changes), key, text)
    return _with_instructions(spec, instructions), _moved(changes, anchors)


def _require_sound(old: str, new: str) -> None:
    try:
        proposals.require_sound(old, new)
    except Unusable as problem:
        raise invalid(f"{problem} Word it differently, or edit the draft itself.") from None


def _with_instructions(spec: Spec, instructions: str) -> Spec:
    return Spec.parse(spec.stored() | {"instructions": instructions})


def _anchors(changes: Changes) -> dict[str, Anchor]:
    return {key: change.anchor for key, change in changes.items() if isinstance(change, TextChange)}


def _moved(changes: Changes, anchors: Mapping[str, Anchor]) -> dict[str, Change]:
    return {key: c.but(anchor=anchors[key]) if key in anchors else c for key, c in changes.items()}
