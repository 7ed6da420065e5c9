"""Commands on the project file."""

from pathlib import Path
from typing import Annotated

import typer

from cli.options import Json, Yes

app = typer.Typer()

ProjectFile = Annotated[Path, typer.Argument(metavar="[FILE]", help="The project file.")]
DEFAULT_FILE = Path("redraft.yaml")


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to write.")] = Path(),
    as_json: Json = False,
) -> None:
    """Write a commented redraft.yaml and sample files."""
    from cli.output import finish, out
    from cli.project.init import write_starter

    written = write_starter(folder)

    def show() -> None:
        for path in written:
            out.say(f"Wrote {path}")
        out.say(
            "\nName your model in redraft.yaml, then run: ", ("redraft apply --publish", "bold")
        )

    finish(as_json, {"files": written}, show)


@app.command()
def apply(
    file: ProjectFile = DEFAULT_FILE,
    publish: Annotated[bool, typer.Option("--publish", help="Publish the drafts too.")] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Overwrite what was changed in Redraft.")
    ] = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Load a project file. Repeating it changes nothing."""
    import os
    from dataclasses import asdict

    from cli import session
    from cli.aftermath import finish_with_suites
    from cli.embedding import finish_embedding
    from cli.project.load import load_project
    from cli.views.projects import show_applied
    from services.projects.apply import apply_project

    project = load_project(file, os.environ)
    with session.writing() as tx:
        applied = apply_project(tx, project, publish, force)
    applied.notes += finish_embedding(project.knowledge, yes)
    code = finish_with_suites(asdict(applied), lambda: show_applied(applied), yes, as_json)
    raise typer.Exit(code)


@app.command()
def pull(
    file: ProjectFile = DEFAULT_FILE,
    force: Annotated[bool, typer.Option("--force", help="Overwrite edits of the file.")] = False,
    as_json: Json = False,
) -> None:
    """Write drafts, skills and context files back into the project, keeping its comments."""
    from cli import session
    from cli.output import finish, out
    from cli.project.load import open_document
    from cli.project.pull import pull_into, written_in
    from services.projects.pull import to_pull

    in_file = written_in(open_document(file))
    with session.writing() as tx:
        written = pull_into(file, to_pull(tx, in_file, force))
    lines = [f"Updated {path}" for path in written] or ["There is nothing to pull."]
    finish(as_json, {"files": written}, lambda: out.say("\n".join(lines)))
