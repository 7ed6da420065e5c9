"""Commands on a person's data, and on how long activity is kept."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli.options import Json, Yes, group

if TYPE_CHECKING:
    from services.erasure.people import Erasure

app = typer.Typer()
people = group(app, "person", "Export or erase a person's data.")

User = Annotated[str | None, typer.Option("--user", help="An end user, as runs name them.")]
Member = Annotated[str | None, typer.Option("--member", help="A member's id or e-mail address.")]


@people.command()
def erase(
    user: User = None, member: Member = None, yes: Yes = False, as_json: Json = False
) -> None:
    """Erase a person's runs and ratings, and all text derived from them. It is final."""
    import asyncio
    from dataclasses import asdict

    from cli import session
    from cli.output import confirm, finish, out
    from services.access.members import member_id_of
    from services.erasure.people import erase_person, preview_erasure

    with session.reading() as tx:
        member_id = member and member_id_of(tx, member)
        preview = preview_erasure(tx, user, member_id)
    confirm(f"Erase {_counts(preview)}?", yes)
    with session.writing() as tx:
        erased = erase_person(tx, user, member_id)
    asyncio.run(session.store().scrub())
    kept = f" Accepted, and so kept for you to read: {', '.join(erased.accepted)}."
    said = f"Erased {_counts(erased)}.{kept if erased.accepted else ''}"
    finish(as_json, asdict(erased), lambda: out.say(said))


@people.command()
def export(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A new JSON file.")],
    user: User = None,
    member: Member = None,
    as_json: Json = False,
) -> None:
    """Write a person's runs, ratings, notes and cases to a file."""
    import pydantic_core

    from cli import session
    from cli.output import count, finish, out
    from services.access.members import member_id_of
    from services.erasure.people import export_person

    with session.writing() as tx:
        data = export_person(tx, user, member and member_id_of(tx, member))
        path.touch(0o600, exist_ok=False)
    path.write_bytes(pydantic_core.to_json(data, indent=2))
    runs = len(data["runs"])
    finish(as_json, {"runs": runs}, lambda: out.say(f"Wrote {count(runs, 'run')} to {path}."))


@app.command()
def retention(
    days: Annotated[int | None, typer.Option(help="Delete runs once they are this old.")] = None,
    forever: Annotated[bool, typer.Option("--forever", help="Delete nothing.")] = False,
    as_json: Json = False,
) -> None:
    """Show or set how long production and test runs are kept. A server deletes them."""
    from cli import session
    from cli.output import count, finish, out
    from rules.errors import invalid
    from services.access.organisations import own_organisation
    from services.erasure.activity import set_retention

    if forever and days is not None:
        raise invalid("Give either --days or --forever.")
    with session.writing() as tx:
        changes = forever or days is not None
        kept = (set_retention(tx, days) if changes else own_organisation(tx)).retention_days
    said = f"Runs are kept for {count(kept, 'day') if kept else 'ever'}."
    finish(as_json, {"days": kept}, lambda: out.say(said))


def _counts(erasure: "Erasure") -> str:
    from cli.output import count

    return (
        f"{count(erasure.runs, 'run')}, {count(erasure.ratings, 'rating')}, "
        f"{count(erasure.cases, 'case')} and {count(erasure.withdrawn, 'unaccepted change')}"
    )
