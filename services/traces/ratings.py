"""Evaluation results as ratings. One that comes before its trace waits for it."""

from collections.abc import Collection, Sequence
from dataclasses import asdict
from functools import cache

from sqlmodel import col, or_, select

from models.agents import Agent
from models.runs import Run
from models.traces import TraceRating, TraceSpan
from rules.errors import Refusal
from rules.permissions import Caller, Permission
from rules.traces.evaluations import Evaluation
from rules.values import digest
from services.access.callers import identify
from services.access.policy import allows
from services.runs.ratings import MAX_COMMENT, set_rating
from services.traces.senders import Rejected, require_sender, sender_id, sent_now
from services.work.transaction import Tx, chunks


def ingest_evaluations(tx: Tx, evaluations: Sequence[Evaluation], rejected: Rejected) -> None:
    require_sender(tx)
    names: set[str | None] = set()
    for each in evaluations:
        if objection := _objection(each):
            rejected.add(1, objection)
            continue
        key = digest(sender_id(tx), each.trace_id, each.span_id, each.response_id, each.rater)
        earlier = tx.db.get(TraceRating, key)
        if earlier is None or earlier.given_at <= each.given_at:
            tx.db.merge(TraceRating(id=key, run_id=None, **sent_now(tx), **asdict(each)))
            names.add(each.response_id or each.trace_id)
    apply_ratings(tx, names)


def _objection(evaluation: Evaluation) -> str | None:
    if evaluation.thumb is None:
        return "Give an evaluation the `gen_ai.evaluation.score.label` up or down."
    if not (evaluation.trace_id or evaluation.response_id):
        return "An evaluation needs the context of its trace, or `gen_ai.response.id`."
    if len(evaluation.comment or "") > MAX_COMMENT:
        return f"An explanation has at most {MAX_COMMENT:,} characters."
    return None


def apply_ratings(tx: Tx, names: Collection[str | None]) -> None:
    """Rate the runs that these ids of traces and of responses now lead to."""
    ratings: dict[str, TraceRating] = {}
    for piece in chunks(names):
        about = or_(col(TraceRating.trace_id).in_(piece), col(TraceRating.response_id).in_(piece))
        query = select(TraceRating).where(about, TraceRating.organisation_id == tx.organisation_id)
        ratings |= {rating.id: rating for rating in tx.db.exec(query)}
    sender = cache(lambda member_id, key_id: identify(tx, member_id, key_id))
    for rating in sorted(ratings.values(), key=lambda rating: rating.given_at):
        try:
            caller = sender(rating.member_id, rating.key_id)
        except Refusal:
            continue
        run = _run_of(tx, rating, caller)
        if run and run.id != rating.run_id and not _placed_elsewhere(tx, rating, run):
            set_rating(tx, run, rating.rater, rating.thumb, rating.comment)
            rating.run_id = run.id


def _placed_elsewhere(tx: Tx, rating: TraceRating, run: Run) -> bool:
    """Some servers use a response's id again, which must not draw its rating to another trace."""
    earlier = tx.db.get(Run, rating.run_id) if rating.run_id else None
    return earlier is not None and earlier.trace_id not in (None, run.trace_id)


def _run_of(tx: Tx, rating: TraceRating, sender: Caller) -> Run | None:
    """By the response, else by the span, else the last run of the trace."""
    spans, ways = select(TraceSpan.run_id), []
    if response := rating.response_id:
        answered = spans.filter_by(response_id=response)
        in_its_trace = answered.filter_by(trace_id=rating.trace_id or "")
        ways += [col(Run.id) == response, col(Run.id).in_(in_its_trace), col(Run.id).in_(answered)]
    if trace := rating.trace_id:
        ways.append(col(Run.id).in_(spans.filter_by(trace_id=trace, span_id=rating.span_id)))
        ways.append(col(Run.trace_id) == trace)
    agents = select(Agent.id).where(allows(sender, Agent, Permission.RUNS_RECORD))
    runs = select(Run).where(col(Run.agent_id).in_(agents), col(Run.dataset_id).is_(None))
    for way in ways:
        if found := tx.db.exec(runs.where(way)).all():
            return max(found, key=lambda run: run.id)
    return None
