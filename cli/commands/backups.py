"""Commands that copy the whole store."""

from pathlib import Path
from typing import Annotated

import typer

from cli.options import Json

app = typer.Typer()

File = Annotated[Path, typer.Argument(metavar="FILE", help="The backup, a ZIP file.")]


@app.command()
def backup(path: File, as_json: Json = False) -> None:
    """Write the embedded store to a new file, with its secret key. It is safe while serving."""
    from cli import session
    from cli.output import finish, out
    from services.work.backups import back_up

    back_up(session.store(), path)
    size = path.stat().st_size
    said = f"Wrote {path} ({size / 1e6:,.1f} MB). It holds conversations and keys: keep it private."
    finish(as_json, {"file": str(path), "bytes": size}, lambda: out.say(said))


@app.command()
def restore(path: File, as_json: Json = False) -> None:
    """Restore a backup into a REDRAFT_HOME that has no store."""
    from cli.output import finish, out
    from services.work import backups
    from services.work.settings import from_environment

    home = backups.restore(from_environment(), path)
    finish(as_json, {"home": str(home)}, lambda: out.say(f"Restored into {home}."))


@app.command("migrate-to")
def migrate_to(
    url: Annotated[str, typer.Argument(metavar="URL", help="An empty PostgreSQL database.")],
    as_json: Json = False,
) -> None:
    """Copy the embedded store into PostgreSQL. Stop the server first."""
    from cli import session
    from cli.output import count, finish, out
    from services.work.backups import KEY
    from services.work.moving import copy_to

    rows, settings = copy_to(session.store(), url), session.store().settings
    key = "what it is now" if settings.secret_key else f"the contents of {settings.home / KEY}"
    said = (
        f"Copied {count(rows, 'row')}. Set REDRAFT_DATABASE_URL to that database, "
        f"REDRAFT_SECRET_KEY to {key}, and REDRAFT_REDIS_URL."
    )
    finish(as_json, {"rows": rows}, lambda: out.say(said))
