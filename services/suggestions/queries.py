"""Reading suggestions and requests. Their text can carry conversations, so it needs `runs:view`."""

from enum import StrEnum
from typing import TypeVar

from sqlmodel import col, select
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Agent
from models.runs import Run
from models.suggestions import HelperRequest, Quote, Suggestion, SuggestionState
from rules.errors import not_found
from rules.permissions import Permission
from services.access.policy import permitted_ids, require
from services.runs.queries import readable_runs
from services.work.paging import Listing
from services.work.transaction import Tx

Row = TypeVar("Row", Suggestion, HelperRequest)

READ = (Permission.VIEW, Permission.RUNS_VIEW)
DECIDE = (*READ, Permission.EDIT)
IMPROVE = (*DECIDE, Permission.ASSISTANT_USE)


class Shelf(StrEnum):
    PANEL = "panel"
    WAITING = "waiting"
    DECIDED = "decided"
    ALL = "all"


def list_suggestions(tx: Tx, agent_id: str, shelf: Shelf = Shelf.PANEL) -> Listing[Suggestion]:
    require(tx, Agent, agent_id, *READ)
    query = select(Suggestion).where(Suggestion.agent_id == agent_id)
    if shelf is not Shelf.ALL:
        query = query.where(col(Suggestion.archived).is_(False))
    if shelf in (Shelf.WAITING, Shelf.DECIDED):
        waiting = col(Suggestion.state) == SuggestionState.WAITING
        query = query.where(waiting if shelf is Shelf.WAITING else ~waiting)
    return Listing(query, Suggestion.id, newest_first=False)


def list_requests(tx: Tx, agent_id: str) -> Listing[HelperRequest]:
    require(tx, Agent, agent_id, *READ)
    return Listing(
        select(HelperRequest).where(HelperRequest.agent_id == agent_id), HelperRequest.id
    )


def suggestions_by_id(tx: Tx, ids: list[str]) -> dict[str, Suggestion]:
    query = _readable(tx, Suggestion).where(col(Suggestion.id).in_(ids))
    return {row.id: row for row in tx.db.exec(query)}


def requests_by_id(tx: Tx, ids: list[str]) -> dict[str, HelperRequest]:
    query = _readable(tx, HelperRequest).where(col(HelperRequest.id).in_(ids))
    return {row.id: row for row in tx.db.exec(query)}


def may_decide(tx: Tx, agent_ids: list[str]) -> dict[str, bool]:
    query = permitted_ids(tx, Agent, *DECIDE).where(col(Agent.id).in_(agent_ids))
    return dict.fromkeys(tx.db.exec(query), True)


def require_request(tx: Tx, request_id: str) -> HelperRequest:
    if request := requests_by_id(tx, [request_id]).get(request_id):
        return request
    raise not_found("The request")


def suggestions_by_request(tx: Tx, ids: list[str]) -> dict[str, list[Suggestion]]:
    query = _readable(tx, Suggestion).where(col(Suggestion.request_id).in_(ids))
    found: dict[str, list[Suggestion]] = {request_id: [] for request_id in ids}
    for suggestion in tx.db.exec(query.order_by(col(Suggestion.id))):
        found[suggestion.request_id or ""].append(suggestion)
    return found


def quotes_by_suggestion(tx: Tx, ids: list[str]) -> dict[str, list[Quote]]:
    """Only quotes from runs that the caller may read."""
    query = select(Quote).join(Run).where(col(Quote.suggestion_id).in_(ids), readable_runs(tx))
    found: dict[str, list[Quote]] = {suggestion_id: [] for suggestion_id in ids}
    for quote in tx.db.exec(query.order_by(col(Quote.position))):
        found[quote.suggestion_id].append(quote)
    return found


def _readable(tx: Tx, table: type[Row]) -> SelectOfScalar[Row]:
    return select(table).where(col(table.agent_id).in_(permitted_ids(tx, Agent, *READ)))
