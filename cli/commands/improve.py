"""The main job, and the review of a draft."""

from typing import Annotated

import typer

from cli.options import AgentName, Budget, DatasetOption, Json, Yes

app = typer.Typer()


@app.command()
def improve(
    name: AgentName,
    dataset: DatasetOption = None,
    budget: Budget = None,
    restart: Annotated[bool, typer.Option("--restart", help="End the open session first.")] = False,
    try_again: Annotated[bool, typer.Option("--try-again", help="Make another attempt.")] = False,
    note: Annotated[str | None, typer.Option(help="What the improver should keep in mind.")] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Suggest changes from evidence, and test them on held-out questions."""
    from cli.improving import Orders, improve_agent
    from cli.output import finish
    from cli.views.sessions import describe_session, show_session
    from rules.money import parse_usd

    limit = None if budget is None else parse_usd(budget)
    report = improve_agent(name, Orders(dataset, limit, restart, try_again, note, yes))
    finish(as_json, describe_session(report), lambda: show_session(report))


@app.command()
def review(
    name: AgentName,
    dataset: DatasetOption = None,
    budget: Budget = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Say what the draft's changes improve, risk and remove."""
    from cli.output import finish
    from cli.reviewing import review_draft
    from cli.views.requests import describe_report, show_review
    from rules.money import parse_usd

    report = review_draft(name, dataset, parse_usd(budget or "5"), yes)
    finish(as_json, describe_report(report), lambda: show_review(report))
