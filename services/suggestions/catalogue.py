"""What a change may refer to: the agent's tools, and what the caller could bind."""

from sqlmodel import col

from models.columns import Resource
from models.knowledge import ContextFile, KnowledgeBase
from rules.changes.catalogue import Catalogue, KnownTool
from rules.permissions import Permission
from rules.spec import Candidate, Spec
from services.access.policy import permitted
from services.runs.prepared import prepare
from services.spending.profiles import list_profiles
from services.work.transaction import Tx


def catalogue_of(tx: Tx, spec: Spec) -> Catalogue:
    """An MCP server's tools are those that it last listed."""
    prepared = prepare(tx, Candidate(spec=spec.model_copy(update={"endpoint": None})))
    tools = (
        KnownTool(key=key, name=t.shown_name, description=t.description)
        for key, t in prepared.known_tools.items()
    )
    return Catalogue(
        tools=tuple(tools),
        server_tools={
            name: tuple(t.name for t in s.row.tools) for name, s in prepared.servers.items()
        },
        models=tuple(profile.name for profile in list_profiles(tx).all(tx)),
        knowledge=_names(tx, KnowledgeBase),
        context_files=_names(tx, ContextFile),
    )


def _names(tx: Tx, table: type[Resource]) -> tuple[str, ...]:
    query = permitted(tx, table, Permission.VIEW).with_only_columns(col(table.name))
    return tuple(sorted(tx.db.scalars(query)))
