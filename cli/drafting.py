"""Writes and checks a knowledge draft from the terminal, each after its estimate."""

from cli import session
from cli.local_models import announce_downloads, fetch
from cli.output import confirm, count, err
from cli.views.requests import say_price
from cli.working import Step, work_off
from models.gaps import CheckLevel, KnowledgeCheck
from rules.errors import ErrorCode, Refusal, conflict
from rules.progress import WorkStatus
from services.evals import lifecycle
from services.evals.queries import require_eval_run
from services.gaps import drafts, topics, writing
from services.sessions import draft_checks
from services.sessions.queries import open_sessions
from services.spending.caps import spent_on
from services.work.transaction import Tx


def write_draft(topic_id: str, yes: bool) -> str:
    """Answers the draft's id."""
    with session.reading() as tx:
        plan = writing.plan_draft(tx, topic_id)
        downloads = announce_downloads(tx, [plan.model.name])
    err.say((f"Drafting '{plan.title}' for {plan.base.name}", "bold"))
    err.say(f"  Reads  {count(len(plan.questions), 'question')}, with the model {plan.model.name}")
    say_price(plan.price)
    confirm("Start?", yes)
    fetch(downloads)
    with session.writing() as tx:
        key = writing.start_draft(tx, topic_id, plan.price.at_most).id
    work_off(lambda tx: Step("Writing the draft", 0, 0, spent_on(tx, [key])[key]))
    with session.reading() as tx:
        draft = drafts.require_draft(tx, key)
    if draft.status is not WorkStatus.COMPLETED:
        raise conflict(f"{draft.reason} Run it again to go on.")
    return key


def check_draft(draft_id: str, level: CheckLevel, budget: int | None, yes: bool) -> KnowledgeCheck:
    """In the agent's open session. A check whose command was killed goes on."""
    with session.reading() as tx:
        wish = draft_checks.Wish(_session_for(tx, draft_id), draft_id, level)
        earlier = _latest(tx, wish)
    if earlier and earlier.status.under_way:
        with session.writing() as tx:
            lifecycle.resume(tx, earlier.eval_run_id or "")
    else:
        _start(wish, budget, yes)
    work_off(lambda tx: _progress(tx, wish))
    with session.reading() as tx:
        check = _latest(tx, wish)
    assert check is not None
    return check


def _session_for(tx: Tx, draft_id: str) -> str:
    agent_id = topics.require_topic(tx, drafts.require_draft(tx, draft_id).topic_id).agent_id
    if found := open_sessions(tx, [agent_id]).get(agent_id):
        return found.id
    raise conflict("A draft is checked from the result of an open session. Run `redraft improve`.")


def _latest(tx: Tx, wish: draft_checks.Wish) -> KnowledgeCheck | None:
    checks = draft_checks.checks_by_session(tx, [wish.session_id])[wish.session_id]
    same = (c for c in reversed(checks) if (c.draft_id, c.level) == (wish.draft_id, wish.level))
    return next(same, None)


def _start(wish: draft_checks.Wish, budget: int | None, yes: bool) -> None:
    with session.reading() as tx:
        preview = draft_checks.preview_check(tx, wish)
    if preview.plan is None:
        raise Refusal(ErrorCode.TOO_FEW_QUESTIONS, draft_checks.not_measurable(preview.missing))
    err.say((f"Checking the draft on {count(preview.plan.asked, 'held-out question')}", "bold"))
    say_price(preview.plan.price)
    confirm("Start?", yes)
    with session.writing() as tx:
        draft_checks.start_check(tx, wish, preview.plan.price.at_most, budget)


def _progress(tx: Tx, wish: draft_checks.Wish) -> Step:
    check = _latest(tx, wish)
    assert check is not None
    run, cost = require_eval_run(tx, check.eval_run_id or ""), spent_on(tx, [check.id])[check.id]
    return Step("Testing on held-out questions", run.tries_done, run.tries_planned, cost)
