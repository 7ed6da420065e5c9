"""What the Architect can do once its person approves. Each is the use case that they would call."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Field

from models.agents import Agent
from models.datasets import Dataset
from models.sessions import ImprovementSession
from rules.money import MAX_USD, Price, dollars, nanos_or_none, to_nanos
from rules.permissions import Permission
from rules.spec import Spec
from rules.values import Text, Value
from services.access.policy import named, require
from services.agents import drafts
from services.architect.results import NEXT_STEPS
from services.architect.tool import Action
from services.sessions import endings, retrying, selection, starting, steps, verdicts
from services.sessions.queries import require_session
from services.spending import caps
from services.work.transaction import Tx

Usd = Annotated[Decimal, Field(ge=0, le=MAX_USD)]


class Reasoned(Value):
    reason: Text = Field(max_length=1000, description="One sentence for the person: what, and why.")


class NewAgent(Reasoned):
    name: Text = Field(description="Letters, digits and dashes.")
    description: Text
    instructions: Text
    model: Text = Field(description="A model profile from list_agents.")


class NewSession(Reasoned):
    agent: Text
    dataset: Text | None = Field(default=None, description="Needed if the agent has several.")
    budget_usd: Usd = Decimal(5)


class OnSession(Reasoned):
    session: Text = Field(description="The session's id.")


class NextStep(OnSession):
    budget_usd: Usd | None = Field(default=None, description="A new limit for the session.")


class Retry(OnSession):
    more_usd: Usd | None = Field(default=None, description="Only if the step ran out of money.")


class OnAttempt(OnSession):
    attempt: int = Field(ge=1, le=3)


class OnChanges(OnSession):
    changes: tuple[Text, ...] = Field(max_length=100, description="The suggestions' ids.")


class Ending(OnSession):
    how: Literal["keep_as_draft", "publish", "discard", "cancel"]


def create_agent(tx: Tx, asked: NewAgent, _: int) -> dict[str, Any]:
    """Create an agent as an ordinary draft. Nothing is published."""
    spec = Spec.parse(asked.model_dump(include={"description", "instructions", "model"}))
    return {"link": f"/agents/{drafts.create_agent(tx, asked.name, spec).name}"}


def start_session(tx: Tx, asked: NewSession, confirmed: int) -> dict[str, Any]:
    """Start an improvement session. It pays for finding out what went wrong, and then halts."""
    return _standing(
        starting.start_session(tx, *_targets(tx, asked), to_nanos(asked.budget_usd), confirmed)
    )


def continue_session(tx: Tx, asked: NextStep, confirmed: int) -> dict[str, Any]:
    """Run a halted session's next step or, from its result, make another attempt."""
    return _standing(
        steps.continue_session(tx, asked.session, confirmed, nanos_or_none(asked.budget_usd))
    )


def retry_session(tx: Tx, asked: Retry, confirmed: int) -> dict[str, Any]:
    """Go on with a step that failed, within the price that was confirmed for it."""
    caps.require_confirmed(_retry_price(tx, asked), confirmed)
    return _standing(retrying.retry_session(tx, asked.session, more=nanos_or_none(asked.more_usd)))


def select_changes(tx: Tx, asked: OnChanges, _: int) -> dict[str, Any]:
    """Choose which of the written changes the next step tests."""
    return _standing(selection.select_changes(tx, asked.session, asked.changes))


def select_attempt(tx: Tx, asked: OnAttempt, _: int) -> dict[str, Any]:
    """Let the changes of one measured attempt wait to be accepted."""
    return _standing(verdicts.select_attempt(tx, asked.session, asked.attempt))


def end_session(tx: Tx, asked: Ending, _: int) -> dict[str, Any]:
    """Accept a ready session's changes, with or without publishing, or end one without changes."""
    if asked.how in ("discard", "cancel"):
        end = endings.discard_session if asked.how == "discard" else endings.cancel_session
        return _standing(end(tx, asked.session))
    return _standing(endings.finish_session(tx, asked.session, asked.how == "publish"))


def _standing(session: ImprovementSession) -> dict[str, Any]:
    return {"session": session.id, "status": session.status, "step": session.step}


def _targets(tx: Tx, asked: NewSession) -> tuple[str, str | None]:
    dataset_id = named(tx, Dataset, asked.dataset).id if asked.dataset else None
    return named(tx, Agent, asked.agent).id, dataset_id


def _agent_of(tx: Tx, asked: OnSession) -> str:
    return require(tx, Agent, require_session(tx, asked.session).agent_id, Permission.VIEW).name


def _next_title(tx: Tx, asked: NextStep) -> str:
    title = f"{NEXT_STEPS.get(require_session(tx, asked.session).step)} {_agent_of(tx, asked)}"
    limit = nanos_or_none(asked.budget_usd)
    return title if limit is None else f"{title}, with a new limit of {dollars(limit)}"


def _selection_title(tx: Tx, asked: OnChanges) -> str:
    return f"Choose {len(set(asked.changes))} of the changes to {_agent_of(tx, asked)} for testing"


def _ending_title(tx: Tx, asked: Ending) -> str:
    titles = {
        "keep_as_draft": "Accept the tested changes into the draft of",
        "publish": "Accept the tested changes and publish",
        "discard": "Discard the session on",
        "cancel": "Cancel the session on",
    }
    return f"{titles[asked.how]} {_agent_of(tx, asked)}"


def _start_price(tx: Tx, asked: NewSession) -> Price:
    return starting.preview_session(tx, *_targets(tx, asked)).price


def _next_price(tx: Tx, asked: NextStep) -> Price:
    return steps.next_step(tx, asked.session, nanos_or_none(asked.budget_usd)).price


def _retry_price(tx: Tx, asked: Retry) -> Price:
    return retrying.retry_price(tx, asked.session, nanos_or_none(asked.more_usd))


ACTING: tuple[Action[Any], ...] = (
    Action(create_agent, NewAgent, lambda _, a: f"Create the agent {a.name} as a draft"),
    Action(
        start_session,
        NewSession,
        lambda _, a: (
            f"Start improving {a.agent}, with a limit of {dollars(to_nanos(a.budget_usd))}"
        ),
        _start_price,
    ),
    Action(continue_session, NextStep, _next_title, _next_price),
    Action(
        retry_session,
        Retry,
        lambda tx, a: f"Retry the failed step on {_agent_of(tx, a)}",
        _retry_price,
    ),
    Action(select_changes, OnChanges, _selection_title),
    Action(
        select_attempt, OnAttempt, lambda tx, a: f"Keep attempt {a.attempt} on {_agent_of(tx, a)}"
    ),
    Action(end_session, Ending, _ending_title),
)
