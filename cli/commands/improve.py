"""The main job, and the review of a draft."""

from typing import Annotated

import typer

from cli.options import AgentName, Budget, DatasetOption, Json, Yes

app = typer.Typer()


@app.command()
def improve(
    name: Annotated[str | None, typer.Argument(metavar="AGENT", help="The agent's name.")] = None,
    dataset: DatasetOption = None,
    skill: Annotated[str | None, typer.Option(metavar="NAME", help="Improve this skill.")] = None,
    context: Annotated[
        str | None, typer.Option(metavar="NAME", help="Improve this context file.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The model profile that writes a skill's or file's body."
        ),
    ] = None,
    budget: Budget = None,
    restart: Annotated[bool, typer.Option("--restart", help="End the open session first.")] = False,
    try_again: Annotated[bool, typer.Option("--try-again", help="Make another attempt.")] = False,
    note: Annotated[str | None, typer.Option(help="What the improver should keep in mind.")] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Suggest changes from evidence, and test them on held-out questions.

    With --skill or --context, AGENT is optional and names the agent to test the new body on.
    """
    from cli.improving import DEFAULT_BUDGET, Orders, improve_agent
    from cli.output import finish
    from cli.views.sessions import describe_session, show_session
    from rules.errors import invalid
    from rules.money import parse_usd

    limit = None if budget is None else parse_usd(budget)
    if (skill and context) or not (name or skill or context):
        raise invalid("Name an agent, or one of --skill and --context.")
    if skill or context or not name:
        _improve_body(
            skill,
            context,
            model,
            name,
            dataset,
            DEFAULT_BUDGET if limit is None else limit,
            yes,
            as_json,
        )
        return
    report = improve_agent(name, Orders(dataset, limit, restart, try_again, note, yes))
    finish(as_json, describe_session(report), lambda: show_session(report))


def _improve_body(
    skill: str | None,
    context: str | None,
    model: str | None,
    agent: str | None,
    dataset: str | None,
    budget: int,
    yes: bool,
    as_json: bool,
) -> None:
    from cli.improving_bodies import check_body, improve_body
    from cli.output import finish
    from cli.views.bodies import describe_body_report, show_body_report
    from models.knowledge import ContextFile, Skill

    report = improve_body(
        Skill if skill else ContextFile, skill or context or "", model, budget, yes
    )
    if agent:
        report = check_body(report, agent, dataset, budget, yes)
    finish(as_json, describe_body_report(report), lambda: show_body_report(report))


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
