"""Options and arguments that several commands share."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Confirm the estimate without asking.")]
AgentName = Annotated[str, typer.Argument(metavar="AGENT", help="The agent's name.")]
DatasetOption = Annotated[
    str | None,
    typer.Option("--dataset", metavar="NAME", help="The dataset, if the agent has several."),
]
Budget = Annotated[
    str | None, typer.Option("--budget", metavar="USD", help="The most to spend.  [default: 5]")
]


def group(app: typer.Typer, name: str, description: str) -> typer.Typer:
    commands = typer.Typer(help=description, no_args_is_help=True)
    app.add_typer(commands, name=name)
    return commands
