"""The bundled example, through the same code as any agent."""

from typing import Annotated

import typer

from cli.options import Json, Yes

app = typer.Typer()


@app.command()
def demo(
    model: Annotated[
        str | None,
        typer.Option(metavar="PROVIDER:NAME", help="By default, a small local model with no key."),
    ] = None,
    base_url: Annotated[
        str | None, typer.Option(metavar="URL", help="Your own server for --model, taken as free.")
    ] = None,
    no_serve: Annotated[bool, typer.Option("--no-serve", help="Stop after the result.")] = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Improve a made-up support agent, and show what was measured."""
    from cli import session
    from cli.demo_project import MODEL, demo_project
    from cli.improving import Orders, improve_agent
    from cli.output import err, finish
    from cli.views.sessions import describe_session, show_session
    from services.projects.apply import apply_project

    project = demo_project(model, base_url)
    (name,) = project.agents
    with session.writing() as tx:
        apply_project(tx, project, publishing=True, force=True)
    err.say(f"Loaded {name}: a made-up agent, with made-up conversations and questions.")
    free = project.models[MODEL].provider == "local" or base_url is not None
    report = improve_agent(name, Orders(restart=True, yes=yes or free))
    finish(as_json, describe_session(report), lambda: show_session(report))
    if not no_serve:
        _serve(f"/agents/{name}/improve/{report.session.id}")


def _serve(page: str) -> None:
    from cli import session
    from cli.output import err
    from cli.serving import serve
    from services.access.setup import sign_in_link

    def announce(base_url: str) -> None:
        link = sign_in_link(session.store(), base_url, page)
        err.say("\nServing until Ctrl-C. This link signs you in once: ", (link, "bold"))

    serve("127.0.0.1", 8000, announce)
