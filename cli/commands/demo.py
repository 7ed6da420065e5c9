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
    no_serve: Annotated[bool, typer.Option("--no-serve", help="Stop after the result.")] = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Improve a made-up support agent, and show what was measured."""
