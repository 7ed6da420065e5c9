"""An attempt's verdict, and which attempt's changes wait in the panel."""

from sqlmodel import select

from models.agents import Agent
from models.evals import EvalRun
from models.sessions import Attempt, ImprovementSession
from models.suggestions import Suggestion, SuggestionState
from rules.comparison import Verdict
from rules.errors import conflict
from rules.sessions.transitions import Move, Reason, Status, Step, can
from services.access.audit import audit
from services.evals.summary import EvalRescored
from services.sessions import pins
from services.sessions.attempts import result_of
from services.sessions.moves import SessionMoved, move, require_move, touch
from services.sessions.queries import attempt_of, attempts_of, changes_in, selected_in, steered
from services.suggestions import panel
from services.suggestions.queries import suggestions_by_id
from services.work.transaction import Tx


def verdict_of(tx: Tx, session: ImprovementSession, attempt: Attempt) -> Verdict:
    """A result that its requester may no longer read does not stay green."""
    comparison = tx.db.get_one(EvalRun, attempt.test_run_id).comparison
    readable = pins.may_read_tests(tx, session, attempt.tested_by or "")
    return comparison.verdict if comparison and readable else Verdict.INCONCLUSIVE


def conclude(tx: Tx, session: ImprovementSession, attempt: Attempt) -> None:
    """`BETTER` makes the session ready, and anything else stops it."""
    if attempt.verdict is Verdict.BETTER:
        _let_wait(tx, session, attempt, Move.PROVE if session.step is Step.TEST else Move.SELECT)
    else:
        withdraw(tx, session)
        move(tx, session, Move.STOP, Reason(str(attempt.verdict).lower()))


def select_attempt(tx: Tx, session_id: str, number: int) -> ImprovementSession:
    """Let a measured attempt's changes wait, whatever its verdict. One under way is given up."""
    session, _ = steered(tx, session_id)
    how = Move.GO_BACK if can(session.state, Move.GO_BACK) else Move.SELECT
    require_move(session, how)
    attempt = attempt_of(tx, session, number)
    pins.require_unmoved(tx, session)
    if not (attempt.ended and result_of(tx, attempt).selectable):
        raise conflict(f"Attempt {number} has no valid measurement.")
    attempt.verdict = verdict_of(tx, session, attempt)
    audit(tx, "session.attempt_selected", session.id, f"attempt {number}")
    attempt_of(tx, session).ended = True
    _let_wait(tx, session, attempt, how)
    return session


def select_attempt_of(tx: Tx, suggestion_id: str) -> None:
    """Taking a tested change in spite of its verdict selects its attempt."""
    suggestion = suggestions_by_id(tx, [suggestion_id]).get(suggestion_id)
    if suggestion and suggestion.state is SuggestionState.PROPOSED:
        attempt = tx.db.exec(
            select(Attempt).where(Attempt.request_id == suggestion.request_id)
        ).one()
        if attempt.ended and suggestion.id in attempt.selected:
            select_attempt(tx, attempt.session_id, attempt.number)


def withdraw(tx: Tx, session: ImprovementSession) -> None:
    """Take the selected attempt's undecided changes out of the panel again."""
    if session.selected_attempt is not None:
        changes = selected_in(tx, attempt_of(tx, session, session.selected_attempt))
        panel.archive(
            tx, [c for c in changes if c.state is SuggestionState.WAITING], SuggestionState.PROPOSED
        )
        session.selected_attempt = None


def offer_ideas(tx: Tx, moved: SessionMoved) -> None:
    """An idea for a skill is in no test, so it waits for a person whatever the result."""
    if moved.session.step is Step.RESULT:
        panel.admit(tx, _ideas(tx, moved.session, SuggestionState.PROPOSED))


def follow_grades(tx: Tx, rescored: EvalRescored) -> None:
    attempt = tx.db.exec(
        select(Attempt).where(Attempt.id == (rescored.run.parent_id or ""))
    ).first()
    if attempt and attempt.ended and attempt.test_run_id == rescored.run.id:
        reconsider(tx, tx.db.get_one(ImprovementSession, attempt.session_id), attempt)


def reconsider(tx: Tx, session: ImprovementSession, attempt: Attempt) -> None:
    """Take up a changed verdict. An attempt that a person chose in spite of its verdict stays."""
    before = attempt.verdict
    if session.finished_at or before == (verdict := verdict_of(tx, session, attempt)):
        return
    attempt.verdict = verdict
    touch(tx, session, "rescored")
    if session.step is not Step.RESULT or attempt.number != (
        session.selected_attempt or session.attempt
    ):
        return
    was_proven = session.status is Status.READY and before is Verdict.BETTER
    if was_proven or (session.status is Status.STOPPED and not pins.what_moved(tx, session)):
        conclude(tx, session, attempt)


def _let_wait(tx: Tx, session: ImprovementSession, attempt: Attempt, how: Move) -> None:
    withdraw(tx, session)
    changes = selected_in(tx, attempt)
    for suggestion, tested in zip(changes, attempt.tested, strict=True):
        suggestion.stored, suggestion.fits = tested, True
        suggestion.decided_by = suggestion.decided_at = None
    session.selected_attempt = attempt.number
    move(tx, session, how)
    ideas = _ideas(tx, session, SuggestionState.WAITING)
    panel.replace_waiting(tx, tx.db.get_one(Agent, session.agent_id), [*changes, *ideas])


def _ideas(tx: Tx, session: ImprovementSession, state: SuggestionState) -> list[Suggestion]:
    written = (each for attempt in attempts_of(tx, session) for each in changes_in(tx, attempt))
    return [each for each in written if each.change.is_idea and each.state is state]
