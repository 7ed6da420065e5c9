"""Commands on API keys."""

from typing import Annotated

import typer

from cli.options import Json, group
from rules.permissions import Role

app = typer.Typer()
keys = group(app, "key", "Manage API keys.")


@keys.command()
def create(
    role: Annotated[Role, typer.Option(case_sensitive=False, help="What the key may do.")],
    name: Annotated[str, typer.Option(help="What the audit log calls it.")] = "Program",
    as_json: Json = False,
) -> None:
    """Create a key for a program. It is shown once."""
    from cli import session
    from cli.output import finish, out
    from services.access.keys import create_program_key

    with session.writing() as tx:
        key, secret = create_program_key(tx, name, role)
    finish(as_json, {"key": secret, "id": key.id, "role": role}, lambda: out.say(secret))
