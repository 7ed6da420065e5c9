"""The `redraft` command. Its modules import the application only when a command runs."""

import logging
import sys

import typer

from cli import commands
from models.discovery import modules_of

app = typer.Typer(
    help="Improve LLM agents from evidence, and prove each change on held-out questions.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in modules_of(commands):
    app.add_typer(module.app)


def run() -> None:
    """Exit with 0 when done, 1 when a case or a gate did not pass, and 2 when it could not run."""
    logging.basicConfig(level=logging.WARNING, format="%(message)s")
    try:
        app(prog_name="redraft")
    except Exception as error:
        from cli.output import report_failure

        report_failure(error, as_json="--json" in sys.argv)
        sys.exit(2)
