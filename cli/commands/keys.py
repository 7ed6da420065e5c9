"""Commands on API keys."""

from datetime import timedelta
from typing import Annotated

import typer

from cli.options import Json, group
from rules.permissions import Permission, Role

app = typer.Typer()
keys = group(app, "key", "Manage API keys.")


@keys.command()
def create(
    role: Annotated[Role, typer.Option(case_sensitive=False, help="What the key may do.")],
    name: Annotated[str, typer.Option(help="What the audit log calls it.")] = "Program",
    permissions: Annotated[
        list[Permission] | None,
        typer.Option("--permission", help="Narrow it to this permission. Can be repeated."),
    ] = None,
    agent: Annotated[str | None, typer.Option(help="Narrow it to this agent.")] = None,
    days: Annotated[
        int | None, typer.Option(min=1, max=36500, help="Let it expire after this many days.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Create a key for a program. It is shown once."""
    from cli import session
    from cli.output import finish, out
    from models.agents import Agent
    from models.columns import now
    from services.access.keys import Limits, create_program_key
    from services.access.policy import named

    with session.writing() as tx:
        resource_id = None if agent is None else named(tx, Agent, agent).id
        limits = Limits(permissions or None, resource_id, now() + timedelta(days) if days else None)
        key, secret = create_program_key(tx, name, role, limits)
    finish(as_json, {"key": secret, "id": key.id, "role": role}, lambda: out.say(secret))


@keys.command("list")
def list_all(as_json: Json = False) -> None:
    """List the keys of the organisation's people and programs."""
    from cli import session
    from cli.output import finish
    from cli.views.keys import key_json, show_keys
    from services.access.keys import list_keys
    from services.access.members import members_by_id

    with session.reading() as tx:
        found = list_keys(tx).all(tx)
        members = members_by_id(tx, {key.member_id for key in found})
    pairs = [(key, members[key.member_id]) for key in found]
    finish(as_json, {"keys": [key_json(*pair) for pair in pairs]}, lambda: show_keys(pairs))


@keys.command()
def revoke(
    key_id: Annotated[str, typer.Argument(metavar="ID", help="As `redraft key list` shows it.")],
    as_json: Json = False,
) -> None:
    """End a key, with its subscriptions and the background work that it started."""
    from cli import session
    from cli.output import finish, out
    from services.access.keys import revoke_key

    with session.writing() as tx:
        key = revoke_key(tx, key_id)
    finish(as_json, {"id": key.id, "state": "revoked"}, lambda: out.say(f"Revoked '{key.name}'."))
