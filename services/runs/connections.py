"""Saving and reading MCP servers and agent endpoints."""

from collections.abc import Collection
from typing import Any, TypeVar

from pydantic import SecretStr
from sqlmodel import col, false, select

from llm.endpoints import signer
from models.connections import Endpoint, McpServer, Remote
from rules.addresses import why_url_barred
from rules.connections import EndpointEntry, McpServerEntry
from rules.errors import invalid, not_found
from rules.permissions import Permission
from services.access import vault
from services.access.audit import record_change
from services.access.policy import require_permission
from services.access.resources import Named
from services.access.usage import ConnectionDeleting
from services.work.paging import Listing
from services.work.transaction import Tx

R = TypeVar("R", bound=Remote)

SHORTEST_SECRET = 16
_NOUNS: dict[type[Remote], str] = {McpServer: "MCP server", Endpoint: "endpoint"}


def save_mcp_server(tx: Tx, name: str, entry: McpServerEntry) -> bool:
    """Create or update a server, and say whether anything changed."""
    server = _for_saving(tx, McpServer, name)
    before = server.model_dump()
    key = entry.api_key.get_secret_value() if entry.api_key else ""
    if not (key.isascii() and key.isprintable()):
        raise invalid("The key has characters that a header cannot hold.", "api_key")
    _set_address(tx, server, entry.url, entry.api_key, entry.api_key_env)
    server.api_key_header, server.timeout = entry.api_key_header, entry.timeout
    if server.model_dump() != before:
        server.tools, server.inspected_at = (), None
    return _saved(tx, server, before)


def save_endpoint(tx: Tx, name: str, entry: EndpointEntry) -> bool:
    """Create or update an endpoint, and say whether anything changed."""
    endpoint = _for_saving(tx, Endpoint, name)
    before = endpoint.model_dump()
    if entry.secret:
        _check_secret(entry.secret.get_secret_value())
    _set_address(tx, endpoint, entry.url, entry.secret, entry.secret_env)
    endpoint.honours_isolation, endpoint.timeout = entry.honours_isolation, entry.timeout
    return _saved(tx, endpoint, before)


def delete_remote(tx: Tx, table: type[Remote], name: str) -> None:
    require_permission(tx, Permission.CONNECTIONS_MANAGE)
    (remote,) = remotes_named(tx, table, [name])
    tx.announce(ConnectionDeleting("endpoint" if table is Endpoint else "mcp_servers", name))
    tx.db.delete(remote)
    record_change(tx, f"{remote.__tablename__}.deleted", remote.id, name)


def list_remotes(tx: Tx, table: type[R]) -> Listing[R]:
    """Only for those who manage connections, since an address can hold a token."""
    query = select(table).where(table.organisation_id == tx.organisation_id)
    if not tx.caller.holds(Permission.CONNECTIONS_MANAGE):
        query = query.where(false())
    return Listing(query, table.name, newest_first=False)


def remotes_by_id(tx: Tx, table: type[R], ids: list[str]) -> dict[str, R]:
    query = list_remotes(tx, table).query.where(col(table.id).in_(ids))
    return {row.id: row for row in tx.db.exec(query)}


def remotes_named(tx: Tx, table: type[R], names: Collection[str]) -> list[R]:
    """In the order of `names`, for running an agent that is bound to them."""
    here = (table.organisation_id == tx.organisation_id, col(table.name).in_(names))
    found = {row.name: row for row in tx.db.exec(select(table).where(*here))} if names else {}
    if missing := [name for name in names if name not in found]:
        raise not_found(f"The {_NOUNS[table]} '{missing[0]}'")
    return [found[name] for name in names]


def credential_of(tx: Tx, remote: Remote) -> str | None:
    return remote.sealed_credential and vault.unseal(tx.store, remote.sealed_credential, remote.url)


def _check_secret(secret: str) -> None:
    if len(secret) < SHORTEST_SECRET:
        raise invalid(f"A signing secret has at least {SHORTEST_SECRET} characters.", "secret")
    try:
        signer(secret)
    except Exception:
        raise invalid("After 'whsec_', a signing secret is base64.", "secret") from None


def _for_saving(tx: Tx, table: type[R], name: str) -> R:
    require_permission(tx, Permission.CONNECTIONS_MANAGE)
    Named.parse({"name": name})
    query = select(table).where(table.organisation_id == tx.organisation_id, table.name == name)
    fields: dict[str, Any] = {"organisation_id": tx.organisation_id, "name": name}
    return tx.db.exec(query).first() or table(**fields)


def _set_address(
    tx: Tx, remote: Remote, url: str, credential: SecretStr | None, variable: str | None
) -> None:
    called = f"the {_NOUNS[type(remote)]} '{remote.name}'"
    remote.private_network = tx.caller.is_admin or (remote.private_network and url == remote.url)
    if why := why_url_barred(url, remote.private_network):
        raise invalid(f"The address of {called} cannot be used. {why}", "url")
    if url != remote.url and remote.sealed_credential and credential is None:
        how = f"Set {variable}." if variable else "An empty one removes it."
        raise invalid(f"The address of {called} changed, so it needs its credential again. {how}")
    remote.url = url
    if credential is not None:
        text = credential.get_secret_value()
        if not vault.holds(tx.store, remote.sealed_credential, text, url):
            remote.sealed_credential = vault.seal(tx.store, text, url) if text else None


def _saved(tx: Tx, remote: Remote, before: dict[str, Any]) -> bool:
    if remote.model_dump() == before:
        return False
    tx.add(remote)
    record_change(tx, f"{remote.__tablename__}.saved", remote.id, remote.name)
    return True
