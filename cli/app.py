"""The `redraft` command. Its modules import the application only when a command runs."""

import gc
import io
import logging
import sys
from typing import Annotated

import typer

from cli import commands
from cli.help import Sectioned
from models.discovery import modules_of

app = typer.Typer(
    cls=Sectioned,
    help="Improve LLM agents from evidence, and prove each change on held-out questions.",
    epilog="Begin with `redraft demo`, or `redraft init` for an agent of your own. "
    "`redraft help COMMAND` explains a command.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in modules_of(commands):
    app.add_typer(module.app)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"redraft {version('redraft')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def run() -> None:
    """Exit with 0 when done, 1 when a case or a gate did not pass, and 2 when it could not run."""
    gc.disable()  # Imports make many objects and no garbage. `loaded` ends this.
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    as_json = "--json" in sys.argv
    try:
        # Left to itself, Typer answers a wrong argument with its usage and no JSON.
        sys.exit(app(prog_name="redraft", standalone_mode=not as_json))
    except Exception as error:
        from cli.output import report_failure

        report_failure(error, as_json)
        sys.exit(2)
    finally:
        gc.freeze()  # or the interpreter's exit searches everything for garbage
