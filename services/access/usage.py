"""What is in use cannot be deleted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from models.columns import Resource
from rules.errors import conflict
from services.access.policy import noun_of, visible
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class ConnectionDeleting:
    """A hook raises `Refusal` if something still needs the model, MCP server or endpoint."""

    place: Literal["model", "mcp_servers", "endpoint"]
    """The key under which specs name it."""
    name: str

    @property
    def key(self) -> tuple[str, str]:
        return self.place, self.name


def refuse_while_used(tx: Tx, name: str, users: Sequence[Resource], advice: str) -> None:
    """`users` are of one kind. The refusal names those that the caller may see."""
    if not users:
        return
    table = type(users[0])
    seen = sorted(each.name for each in visible(tx, table, [user.id for user in users]).values())
    listed = ", ".join(f"'{each}'" for each in seen)
    who = f"the {noun_of(table)}{'s' * (len(seen) > 1)} {listed}" if seen else "something private"
    raise conflict(f"'{name}' is used by {who}. {advice}")
