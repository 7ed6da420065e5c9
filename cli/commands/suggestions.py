"""Commands that decide on suggestions."""

from typing import Annotated

import typer

from cli.options import AgentName, DatasetOption, Json, Yes, group

app = typer.Typer()
suggestions = group(app, "suggestion", "List and decide on suggestions.")
Id = Annotated[str, typer.Argument(metavar="ID", help="The suggestion's id.")]


@suggestions.command("list")
def list_(
    name: AgentName,
    everything: Annotated[
        bool, typer.Option("--all", help="A session's, replaced and closed ones too.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Show an agent's waiting and decided suggestions."""
    from cli import session
    from cli.output import finish
    from cli.views.suggestions import cards_of, describe_panel, show_panel
    from models.agents import Agent
    from services.access.policy import named
    from services.suggestions.queries import Shelf, list_suggestions

    with session.reading() as tx:
        agent = named(tx, Agent, name)
        listing = list_suggestions(tx, agent.id, Shelf.ALL if everything else Shelf.PANEL)
        cards = cards_of(tx, agent, listing.all(tx))
        left_out = list_suggestions(tx, agent.id, Shelf.ALL).count(tx) - len(cards)
    finish(as_json, describe_panel(cards), lambda: show_panel(cards, left_out, agent))


@suggestions.command()
def accept(suggestion: Id, as_json: Json = False) -> None:
    """Write a suggestion into the draft."""
    _decide(as_json, "accept", suggestion)


@suggestions.command()
def edit(
    suggestion: Id,
    text: Annotated[str, typer.Option("--text", help="Your wording for the passage.")],
    as_json: Json = False,
) -> None:
    """Accept a suggestion with your own wording."""
    _decide(as_json, "edit", suggestion, text)


@suggestions.command()
def dismiss(suggestion: Id, as_json: Json = False) -> None:
    """Turn a suggestion down, so that it is not offered again."""
    _decide(as_json, "dismiss", suggestion)


@suggestions.command()
def undo(suggestion: Id, as_json: Json = False) -> None:
    """Reverse accepting, editing or dismissing."""
    _decide(as_json, "undo", suggestion)


@suggestions.command()
def check(
    name: AgentName,
    dataset: DatasetOption = None,
    suite: Annotated[
        str | None, typer.Option("--suite", metavar="NAME", help="Judge it as this suite would.")
    ] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Test all waiting suggestions on held-out questions. The draft is untouched."""
    from cli.checking import check_suggestions
    from cli.output import finish, json_usd, out
    from cli.views.comparisons import describe_comparison, show_comparison
    from rules.money import dollars

    compared, cost = check_suggestions(name, dataset, yes, suite)

    def show() -> None:
        show_comparison(compared)
        out.say(f"\nCost: {dollars(cost)}")

    finish(as_json, {"comparison": describe_comparison(compared), "cost_usd": json_usd(cost)}, show)


def _decide(as_json: bool, decision: str, *arguments: str) -> None:
    from cli import session
    from cli.output import finish
    from cli.views.suggestions import cards_of, describe_card, show_decision
    from models.agents import Agent
    from rules.errors import ErrorCode, Refusal
    from services.access.policy import visible
    from services.sessions.verdicts import select_attempt_of
    from services.suggestions import decisions
    from services.suggestions.queries import suggestions_by_id

    with session.writing() as tx:
        if not suggestions_by_id(tx, [arguments[0]]):
            message = "The suggestion was not found. `redraft suggestion list AGENT` shows the ids."
            raise Refusal(ErrorCode.NOT_FOUND, message)
        select_attempt_of(tx, arguments[0])
        decided = getattr(decisions, decision)(tx, *arguments)
        (agent,) = visible(tx, Agent, [decided.agent_id]).values()
        (card,) = cards_of(tx, agent, [decided])
    finish(as_json, describe_card(card), lambda: show_decision(card, agent))
