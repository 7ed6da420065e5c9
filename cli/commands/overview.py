"""Commands that list what a store holds."""

import typer

from cli.commands.agents import agents
from cli.commands.data import datasets
from cli.options import Json

app = typer.Typer()


@agents.command("list")
def list_agents(as_json: Json = False) -> None:
    """List the agents, with their ids and versions."""
    from cli import session
    from cli.views.overview import print_agents

    with session.reading() as tx:
        print_agents(tx, as_json)


@datasets.command("list")
def list_datasets(as_json: Json = False) -> None:
    """List the datasets, with their numbers of cases."""
    from cli import session
    from cli.views.overview import print_datasets

    with session.reading() as tx:
        print_datasets(tx, as_json)
