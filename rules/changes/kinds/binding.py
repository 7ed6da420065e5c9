"""Binding or unbinding a knowledge base or a context file."""

from collections.abc import Iterable
from typing import Any, Literal, Self

from rules.changes.kinds.base import BaseChange, PartChange
from rules.changes.paths import Gone, Path
from rules.spec import Spec

NOUNS = {"knowledge": "knowledge base", "context_files": "context file"}


class BindingChange(PartChange):
    type: Literal["binding"]
    place: Literal["knowledge", "context_files"]
    name: str
    bind: bool
    order: tuple[str, ...] = ()
    """The list that it was unbound from, to put it back in its place."""

    @property
    def title(self) -> str:
        return f"{'Bind' if self.bind else 'Unbind'} the {NOUNS[self.place]} {self.name}"

    @property
    def texts(self) -> tuple[str, str]:
        line = f"{NOUNS[self.place]} {self.name}"
        return ("", line) if self.bind else (line, "")

    @property
    def part(self) -> Path:
        return self.place, self.name

    def write(self, data: dict[str, Any]) -> dict[str, Any]:
        return with_binding(data, self.part, self.bind != self.applied, self.order)

    def prepared(self, spec: Spec, others: Iterable[BaseChange]) -> Self:
        """An unbinding notes the list as it was before any, so they can be undone in any order."""
        if self.bind or self.applied:
            return self
        names = list(getattr(spec, self.place))
        alike = (c for c in others if isinstance(c, BindingChange) and c.place == self.place)
        for other in alike:
            if other.applied and not other.bind and other.name not in names:
                names = _inserted(names, other.name, other.order)
        return self.but(order=tuple(names))


def with_binding(
    data: dict[str, Any], part: Path, adding: bool, order: tuple[str, ...] = ()
) -> dict[str, Any]:
    place, name = part
    names: list[str] = data.get(place, [])
    if adding == (name in names):
        raise Gone
    changed = _inserted(names, name, order) if adding else [n for n in names if n != name]
    return data | {place: changed}


def _inserted(names: list[str], name: str, order: tuple[str, ...]) -> list[str]:
    """After the nearest name that stood before it in `order`. Without an order, at the end."""
    if name not in order:
        return [*names, name]
    earlier = [each for each in order[: order.index(name)] if each in names]
    at = names.index(earlier[-1]) + 1 if earlier else 0
    return [*names[:at], name, *names[at:]]
