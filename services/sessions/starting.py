"""The estimate for a session, and its start, which pays for Understand alone."""

from dataclasses import dataclass, replace

from models.agents import Agent
from models.sessions import Attempt, Expense, ImprovementSession
from rules.errors import ErrorCode, Refusal, conflict
from rules.money import Price
from rules.permissions import Permission
from rules.sessions.splits import Draw
from rules.sessions.transitions import Move, Reason
from rules.splits import MIN_HELD_OUT
from services.access.audit import audit
from services.access.policy import require
from services.evals import lifecycle
from services.evals.planning import Plan
from services.sessions import money, understand
from services.sessions.attempts import draw_for, held_out_of, new_attempt, wish_of
from services.sessions.moves import move, touch
from services.sessions.progress import advance
from services.sessions.queries import open_sessions
from services.spending import caps
from services.suggestions.estimate import Outlook, estimate_request, survey
from services.suggestions.evidence import Item, conversations, labelled
from services.suggestions.queries import IMPROVE
from services.suggestions.sources import record_sources
from services.suggestions.targets import target_of
from services.suggestions.training import plan_training
from services.work.transaction import Tx


@dataclass(frozen=True, slots=True)
class Preview:
    """A session and its first attempt as they would begin. Neither is stored."""

    session: ImprovementSession
    attempt: Attempt
    conversations: list[Item]
    draw: Draw
    outlook: Outlook
    training: Plan | None
    price: Price


def preview_session(tx: Tx, agent_id: str, target_id: str | None) -> Preview:
    agent = require(tx, Agent, agent_id, *IMPROVE, Permission.RUN)
    target = target_of(tx, agent, target_id, agent.draft.model)
    dataset = target.basis.dataset
    talked, available = conversations(tx, agent)
    session = ImprovementSession(
        organisation_id=tx.organisation_id,
        agent_id=agent.id,
        budget=0,
        base=agent.draft,
        base_version_id=agent.latest_version_id,
        dataset_id=dataset.id,
        dataset_version=target.basis.dataset_version,
        suite_id=target.suite.id if target.suite else None,
        grading=target.basis.grading,
        share=dataset.settings.held_out_share,
        conversations_available=available,
        created_by=tx.caller.member_id,
        acting_member_id=tx.caller.member_id,
        acting_key_id=tx.caller.key_id,
    )
    pinned = labelled(talked)
    drawn = draw_for(tx, session, 1, pinned)
    attempt = new_attempt(session, 1, drawn)
    outlook = survey(tx, wish_of(tx, session, attempt, pinned))
    if drawn.missing:
        return Preview(session, attempt, pinned, drawn, outlook, None, Price())
    training = plan_training(tx, agent, dataset, outlook.to_ask) if outlook.to_ask else None
    price = understand.price_of_sorting(tx, outlook, pinned) + (
        training.price if training else Price()
    )
    return Preview(session, attempt, pinned, drawn, outlook, training, price)


def foresee_attempt(tx: Tx, preview: Preview, budget: int) -> Outlook:
    """All three steps of the first attempt, for whoever wants to run straight to a result."""
    session, attempt = preview.session, preview.attempt
    if missing := preview.draw.missing:
        raise Refusal(ErrorCode.TOO_FEW_QUESTIONS, too_few(missing))
    wish = replace(
        wish_of(tx, session, attempt, preview.conversations),
        check=True,
        budget=budget,
        session_id=None,
    )
    whole = estimate_request(tx, wish, held_out_of(tx, session, attempt))
    sorting = understand.price_of_sorting(tx, preview.outlook, preview.conversations)
    repeat = whole.check.price.at_most if whole.check else 0
    total = whole.price + sorting
    caps.require_fit(total.likely, budget, "the budget for this work")
    return replace(
        whole, price=Price(likely=total.likely, at_most=min(budget, total.at_most + repeat))
    )


def start_session(
    tx: Tx,
    agent_id: str,
    target_id: str | None,
    budget: int,
    confirmed: int,
    firm_budget: bool = False,
) -> ImprovementSession:
    preview = preview_session(tx, agent_id, target_id)
    if open_sessions(tx, [agent_id]):
        raise conflict("This agent has an open session. Go on with it, or end it first.")
    session = preview.session
    session.firm_budget = firm_budget
    price = money.allow(tx, session, preview.price, confirmed, budget)
    if preview.training:
        caps.require_room(tx, preview.training.account, preview.price.likely)
    tx.add(session)
    tx.add(preview.attempt)
    record_sources(tx, session.id, preview.conversations)
    audit(tx, "session.started", session.id)
    touch(tx, session, session.status)
    if missing := preview.draw.missing:
        move(tx, session, Move.STOP, Reason.NO_DATA, too_few(missing))
        return session
    money.charge(tx, session, Expense.UNDERSTAND, session.id, price, attempt=1)
    if preview.training:
        session.training_run_id = lifecycle.start(tx, preview.training, session.id).id
    advance(tx, session)
    return session


def too_few(missing: int) -> str:
    return (
        f"A test needs {MIN_HELD_OUT} held-out questions that are gradable, are asked once and "
        f"copy no conversation that is read: {missing} missing. Only a share of new "
        "questions is held out, at first half: add more, or let `redraft dataset generate` "
        "write some."
    )
