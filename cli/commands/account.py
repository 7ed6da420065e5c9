"""Commands that let a person in, for whoever runs the installation."""

import sys
from typing import Annotated

import typer

from cli.options import Json, group

app = typer.Typer()
account = group(app, "account", "Set up the owner, or replace a lost password.")

Email = Annotated[str, typer.Argument(metavar="EMAIL", help="The address that they sign in with.")]


@account.command()
def setup(
    email: Email,
    name: Annotated[str, typer.Option(help="What the owner is called.")] = "Owner",
    organisation: Annotated[str | None, typer.Option(help="What the team is called.")] = None,
    as_json: Json = False,
) -> None:
    """Give the first owner a password, which is asked for or read from standard input."""
    import asyncio

    from cli import session
    from cli.output import finish, out
    from rules.accounts import FirstOwner
    from services.access.setup import set_up_owner

    given = FirstOwner.parse(
        {"email": email, "name": name, "organisation": organisation, "password": _new_password()}
    )
    asyncio.run(set_up_owner(session.store(), session.owner(), given))
    finish(as_json, {"email": given.email}, lambda: out.say(f"{given.email} can sign in now."))


@account.command("reset-password")
def reset(
    email: Email,
    link: Annotated[
        bool, typer.Option("--link", help="Print a one-time link, so that they choose it.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Replace a password with one that is asked for or read from standard input."""
    import asyncio

    from cli import session
    from cli.output import finish, out
    from rules.accounts import NewPassword
    from services.access.people import reset_link, reset_password

    store = session.store()
    if link:
        url = reset_link(store, email, store.settings.public_url or "http://127.0.0.1:8000")
        return finish(as_json, {"link": url}, lambda: out.say(url))
    asyncio.run(reset_password(store, email, NewPassword.parse({"password": _new_password()})))
    done = "The password is replaced, and every sign-in with the old one has ended."
    return finish(as_json, {"email": email}, lambda: out.say(done))


def _new_password() -> str:
    """Never an option, which the shell's history and the list of processes would show."""
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return str(typer.prompt("New password", hide_input=True, confirmation_prompt=True, err=True))
