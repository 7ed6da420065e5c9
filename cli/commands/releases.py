"""Commands that promote versions and run suites."""

from typing import Annotated

import typer

from cli.commands.agents import agents
from cli.options import AgentName, Json, Yes, group

app = typer.Typer()
suites = group(app, "suite", "Run and list an agent's suites.")

EnvironmentOption = Annotated[
    str, typer.Option("--environment", "-e", metavar="NAME", help="The environment.")
]
Override = Annotated[
    str | None, typer.Option(metavar="REASON", help="Skip the guards. The reason is recorded.")
]


@agents.command()
def promote(
    name: AgentName,
    environment: EnvironmentOption = "production",
    version: Annotated[
        int | None, typer.Option(metavar="N", help="The version.  [default: the last]")
    ] = None,
    override: Override = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Have an environment serve a version. Exits with 1 if a guard fails."""
    from cli import releasing

    raise typer.Exit(releasing.promote(name, environment, version, override, yes, as_json))


@agents.command()
def rollback(
    name: AgentName,
    environment: EnvironmentOption = "production",
    override: Override = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Have an environment serve its previous version again, and pin it."""
    from cli import releasing

    raise typer.Exit(releasing.roll_back(name, environment, override, yes, as_json))


@suites.command()
def run(
    name: AgentName,
    suite: Annotated[str | None, typer.Argument(help="One suite.  [default: all]")] = None,
    version: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="The version.  [default: the one that is awaited or served]"
        ),
    ] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Run suites. Exits with 1 if one fails, and else with 2 if one is inconclusive."""
    from cli import releasing

    raise typer.Exit(releasing.run_suites(name, suite, version, yes, as_json))


@suites.command()
def repin(
    name: AgentName, suite: Annotated[str, typer.Argument(help="The guard.")], as_json: Json = False
) -> None:
    """Have a guard take its dataset's present cases and grading. Earlier passes stop counting."""
    from cli import releasing

    releasing.repin(name, suite, as_json)


@suites.command("list")
def list_suites(name: AgentName, as_json: Json = False) -> None:
    """List the agent's environments and suites, each suite with its last result."""
    from cli import session
    from cli.views.releases import print_overview
    from models.agents import Agent
    from services.access.policy import named

    with session.reading() as tx:
        print_overview(tx, named(tx, Agent, name), as_json)
