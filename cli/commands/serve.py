"""The commands that keep running."""

from typing import Annotated

import typer

from cli.options import Json

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[
        str, typer.Option("--host", metavar="ADDRESS", help="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port. 0 takes a free one.")
    ] = 8000,
    as_json: Json = False,
) -> None:
    """Serve the console and the API. With the embedded database, also do its background work."""
    from cli import serving

    serving.serve(host, port, as_json=as_json)


@app.command()
def worker(
    parent_pipe: Annotated[int | None, typer.Option(hidden=True)] = None, as_json: Json = False
) -> None:
    """Do background work for the servers of a scaled-out installation."""
    from cli.background import run_worker

    run_worker(parent_pipe, as_json)
