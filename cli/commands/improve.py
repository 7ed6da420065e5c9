"""The main job."""

from typing import Annotated

import typer

from cli.options import AgentName, DatasetOption, Json, Yes

app = typer.Typer()


@app.command()
def improve(
    name: AgentName,
    dataset: DatasetOption = None,
    budget: Annotated[
        str | None, typer.Option(metavar="USD", help="The most to spend.  [default: 5]")
    ] = None,
    restart: Annotated[bool, typer.Option("--restart", help="End unfinished work first.")] = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Suggest changes from evidence, and test them on held-out questions."""
    from cli.improving import improve_agent
    from cli.output import finish
    from cli.views.requests import describe_report, show_report
    from rules.money import parse_usd

    report = improve_agent(
        name, dataset, None if budget is None else parse_usd(budget), restart, yes
    )
    finish(as_json, describe_report(report), lambda: show_report(report))
