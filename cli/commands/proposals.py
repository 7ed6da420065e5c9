"""Commands that decide on a proposed body for a skill or a context file."""

from typing import Annotated

import typer

from cli.options import Json, Yes, group

app = typer.Typer()
proposals = group(app, "proposal", "Decide on new bodies for skills and context files.")

Id = Annotated[str, typer.Argument(metavar="ID", help="The proposal's id.")]
Revision = Annotated[int, typer.Option(help="The revision that you read.")]


@proposals.command()
def apply(proposal: Id, revision: Revision = 1, yes: Yes = False, as_json: Json = False) -> None:
    """Apply a proposed body. Every bound agent reads it at its next run."""
    _decide("apply_proposal", proposal, revision, yes, as_json)


@proposals.command()
def discard(proposal: Id, revision: Revision = 1, as_json: Json = False) -> None:
    """Discard a proposed body. The skill or file stays as it is."""
    _decide("discard_proposal", proposal, revision, False, as_json)


def _decide(decision: str, proposal_id: str, revision: int, yes: bool, as_json: bool) -> None:
    from cli import session
    from cli.aftermath import finish_with_suites
    from cli.output import out
    from cli.views.bodies import describe_proposal
    from services.suggestions.bodies import deciding

    with session.writing() as tx:
        decided = getattr(deciding, decision)(tx, proposal_id, revision)
    document, said = describe_proposal(decided), f"{decided.id} is {decided.state}."
    raise typer.Exit(finish_with_suites(document, lambda: out.say(said), yes, as_json))
