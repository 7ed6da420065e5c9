"""Writes changes into a spec and takes them out again. Nothing else in the spec moves."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Any

from rules import anchoring
from rules.anchoring import Anchor
from rules.changes.kinds import (
    ApprovalChange,
    BindingChange,
    Change,
    SettingChange,
    SkillChange,
    TextChange,
)
from rules.changes.paths import Gone, Path, value_at, with_value
from rules.errors import ErrorCode, Refusal
from rules.spec import ApprovalMode, Candidate, Spec

Changes = Mapping[str, Change]
"""All open changes to one draft, under keys that stay the same."""

NO_LONGER_FITS = "What it changes is no longer in the draft as it was."


def fits(spec: Spec, change: Change) -> bool:
    """Whether it can be applied or, if it is applied, reverted."""
    if isinstance(change, TextChange):
        return change.anchor.fits
    try:
        _toggled(spec, change)
    except Refusal:
        return False
    return True


def toggle(spec: Spec, changes: Changes, key: str) -> tuple[Spec, dict[str, Change]]:
    """Apply one change or, if it is applied, take it out again. The others follow."""
    change = changes[key]
    if isinstance(change, TextChange):
        text = change.passage if change.applied else _fitted(spec.instructions, change)
        instructions, anchors = anchoring.rewrite(spec.instructions, _anchors(changes), key, text)
        spec, moved = (
            Spec.parse(spec.stored() | {"instructions": instructions}),
            _moved(changes, anchors),
        )
    else:
        moved = {**changes, key: _with_order(spec, change, changes.values())}
        spec = _toggled(spec, change)
    worded = moved[key].as_undecided() if change.applied else moved[key]
    return spec, moved | {key: worded.but(applied=not change.applied)}


def follow(old: Spec, new: Spec, changes: Changes) -> dict[str, Change]:
    """The changes after an edit by hand."""
    anchors = _anchors(changes)
    if old.instructions == new.instructions or not anchors:
        return dict(changes)
    return _moved(changes, anchoring.follow(old.instructions, new.instructions, anchors))


def collisions(changes: Changes) -> list[tuple[str, str]]:
    """Pairs of which only one can be applied."""
    places = {key: place for key, change in changes.items() if (place := _place(change))}
    overlapping = [
        (one, other)
        for (one, here), (other, there) in combinations(places.items(), 2)
        if here[: len(there)] == there[: len(here)]
    ]
    return anchoring.collisions(_anchors(changes)) + overlapping


def resulting_spec(spec: Spec, changes: Iterable[Change]) -> Spec:
    """The draft that accepting all of these gives."""
    texts = []
    for change in changes:
        if isinstance(change, TextChange):
            texts.append((change.anchor, _fitted(spec.instructions, change)))
        else:
            spec = _toggled(spec, change)
    return Spec.parse(
        spec.stored() | {"instructions": anchoring.apply_all(spec.instructions, texts)}
    )


def candidate_with(spec: Spec, changes: Iterable[Change]) -> Candidate:
    """The same for a check, where a new skill exists for that run only."""
    every = list(changes)
    skills = tuple(change.wording for change in every if isinstance(change, SkillChange))
    others = (change for change in every if not isinstance(change, SkillChange))
    return Candidate(spec=resulting_spec(spec, others), temporary_skills=skills)


def _toggled(
    spec: Spec, change: SettingChange | ApprovalChange | BindingChange | SkillChange
) -> Spec:
    data = spec.stored()
    try:
        if isinstance(change, SettingChange):
            data = _with_setting(data, change)
        elif not isinstance(change, ApprovalChange):
            data = _with_binding(data, change)
        if not change.applied:
            data["approvals"] = list(dict.fromkeys((*spec.approvals, *change.approvals)))
        return Spec.parse(data)
    except (Gone, Refusal):
        raise Refusal(ErrorCode.NO_LONGER_FITS, NO_LONGER_FITS) from None


def _with_setting(data: dict[str, Any], change: SettingChange) -> dict[str, Any]:
    old, new = (
        (change.wording, change.before) if change.applied else (change.before, change.wording)
    )
    if value_at(data, change.path) != old.written:
        raise Gone
    data = with_value(data, change.path, new.written)
    approval = (*change.path[:2], "approval")
    more_tools = change.path[0] == "mcp_servers" and change.widens and not change.applied
    if more_tools and value_at(data, approval) == ApprovalMode.NEVER:
        return with_value(data, approval, ApprovalMode.WRITING)
    return data


def _with_binding(data: dict[str, Any], change: BindingChange | SkillChange) -> dict[str, Any]:
    place, name = _place(change)
    names: list[str] = data.get(place, [])
    adding = (isinstance(change, SkillChange) or change.bind) != change.applied
    if adding == (name in names):
        raise Gone
    if not adding:
        return data | {place: [each for each in names if each != name]}
    order = change.order if isinstance(change, BindingChange) and change.applied else ()
    return data | {place: _inserted(names, name, order)}


def _inserted(names: list[str], name: str, order: tuple[str, ...]) -> list[str]:
    """After the nearest name that stood before it in `order`. Without an order, at the end."""
    if name not in order:
        return [*names, name]
    earlier = [each for each in order[: order.index(name)] if each in names]
    at = names.index(earlier[-1]) + 1 if earlier else 0
    return [*names[:at], name, *names[at:]]


def _with_order(spec: Spec, change: Change, others: Iterable[Change]) -> Change:
    """An unbinding notes the list as it was before any, so that they can be undone in any order."""
    if not isinstance(change, BindingChange) or change.bind or change.applied:
        return change
    names = list(getattr(spec, change.place))
    unbound = [
        each
        for each in others
        if isinstance(each, BindingChange) and each.applied and not each.bind
    ]
    for other in unbound:
        if other.place == change.place and other.name not in names:
            names = _inserted(names, other.name, other.order)
    return change.but(order=tuple(names))


def _place(change: Change) -> Path:
    if isinstance(change, SettingChange):
        return change.path
    if isinstance(change, BindingChange):
        return change.place, change.name
    return ("skills", change.wording.name) if isinstance(change, SkillChange) else ()


def _fitted(instructions: str, change: TextChange) -> str:
    return anchoring.fit_wording(instructions, change.anchor, change.wording)


def _anchors(changes: Changes) -> dict[str, Anchor]:
    return {key: change.anchor for key, change in changes.items() if isinstance(change, TextChange)}


def _moved(changes: Changes, anchors: Mapping[str, Anchor]) -> dict[str, Change]:
    return {key: c.but(anchor=anchors[key]) if key in anchors else c for key, c in changes.items()}
