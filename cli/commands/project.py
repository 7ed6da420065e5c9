"""Commands on the project file."""

from pathlib import Path
from typing import Annotated

import typer

from cli.options import Json, Yes

app = typer.Typer()

ProjectFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="The project file, or its folder.")
]
DEFAULT_FILE = Path("redraft.yaml")


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write.")] = Path(),
    as_json: Json = False,
) -> None:
    """Write a commented redraft.yaml and sample files."""
    from cli.output import finish
    from cli.project.init import write_starter
    from cli.views.starter import show_starter

    written = write_starter(folder)
    finish(as_json, {"files": written}, lambda: show_starter(folder, written))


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
    from cli.project.finding import project_file
    from cli.project.load import open_document, project_in
    from cli.project.references import check_references
    from cli.views.projects import show_applied
    from services.projects.apply import apply_project

    document = open_document(project_file(file))
    project = project_in(document, os.environ)
    with session.writing() as tx:
        check_references(tx, document, project)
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
    """Write changes made in Redraft back into the project's files. Comments stay."""
    from cli import session
    from cli.output import finish, out
    from cli.project.finding import project_file
    from cli.project.load import open_document
    from cli.project.pull import pull_into, written_in
    from services.projects.pull import to_pull

    file = project_file(file)
    in_file = written_in(open_document(file))
    with session.writing() as tx:
        written = pull_into(file, to_pull(tx, in_file, force))
    lines = [f"Updated {path}" for path in written] or ["There is nothing to pull."]
    finish(as_json, {"files": written}, lambda: out.say("\n".join(lines)))
