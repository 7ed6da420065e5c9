"""What applying a project did, and the refusal that guards changes made in Redraft."""

from dataclasses import dataclass, field

from rules.errors import Refusal, conflict


@dataclass(frozen=True, slots=True)
class Change:
    kind: str
    name: str
    change: str


@dataclass(slots=True)
class Applied:
    changes: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, kind: str, name: str, change: str) -> None:
        self.changes.append(Change(kind, name, change))


def changed_in_redraft(what: str) -> Refusal:
    return conflict(
        f"{what} was changed in Redraft since this file was last applied. "
        "Run `redraft pull` to take that change, or apply with --force to overwrite it."
    )
