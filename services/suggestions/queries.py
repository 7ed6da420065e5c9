"""Reading suggestions and requests. Their text can carry conversations, so it needs `runs:view`."""

from enum import StrEnum
from typing import TypeVar

from sqlmodel import col, func, select
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Agent
from models.suggestions import Finding, HelperRequest, Suggestion, SuggestionState
from rules.changes.kinds import Kind, TextChange
from rules.diff import DiffLine, line_diff
from rules.errors import Refusal, not_found
from rules.permissions import Permission
from rules.spec import Spec
from services.access.policy import may, permitted_ids, require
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


def list_suggestions(
    tx: Tx, agent_id: str, shelf: Shelf = Shelf.PANEL, kind: Kind | None = None
) -> Listing[Suggestion]:
    require(tx, Agent, agent_id, *READ)
    query = select(Suggestion).where(Suggestion.agent_id == agent_id)
    if kind:
        query = query.where(Suggestion.kind == kind)
    if shelf is not Shelf.ALL:
        query = query.where(col(Suggestion.archived).is_(False))
    if shelf in (Shelf.WAITING, Shelf.DECIDED):
        waiting = col(Suggestion.state) == SuggestionState.WAITING
        query = query.where(waiting if shelf is Shelf.WAITING else ~waiting)
    return Listing(query, Suggestion.id, newest_first=False)


def count_panel(tx: Tx, agent_id: str) -> list[tuple[Kind, int, int]]:
    """For each kind that the panel has, how many wait and how many are decided."""
    if not may(tx, Agent, agent_id, *READ):
        return []
    panel = list_suggestions(tx, agent_id).query.subquery()
    waiting = panel.c.state == SuggestionState.WAITING
    counts = select(panel.c.kind, func.count().filter(waiting), func.count().filter(~waiting))
    found = {kind: (kind, a, b) for kind, a, b in tx.db.exec(counts.group_by(panel.c.kind))}
    return [found[kind] for kind in Kind if kind in found]


def list_requests(tx: Tx, agent_id: str, current: bool = False) -> Listing[HelperRequest]:
    """With `current`, only those about the present draft that are no step of a session."""
    require(tx, Agent, agent_id, *READ)
    query = select(HelperRequest).where(HelperRequest.agent_id == agent_id)
    if current:
        query = query.where(
            col(HelperRequest.archived).is_(False), col(HelperRequest.parent_id).is_(None)
        )
    return Listing(query, HelperRequest.id)


def suggestions_by_id(tx: Tx, ids: list[str]) -> dict[str, Suggestion]:
    query = _readable(tx, Suggestion).where(col(Suggestion.id).in_(ids))
    return {row.id: row for row in tx.db.exec(query)}


def requests_by_id(tx: Tx, ids: list[str]) -> dict[str, HelperRequest]:
    query = _readable(tx, HelperRequest).where(col(HelperRequest.id).in_(ids))
    return {row.id: row for row in tx.db.exec(query)}


def diff_in(
    draft: Spec, suggestion: Suggestion, wording: str | None = None, context: int = 3
) -> list[DiffLine]:
    """A suggestion's change, within the instructions while its place there is known."""
    change = suggestion.change
    if wording is not None:
        try:
            change = change.reworded(draft, wording)
        except Refusal:
            return []
    (before, after), text = change.texts, draft.instructions
    followed = not suggestion.archived or suggestion.state is SuggestionState.PROPOSED
    if followed and isinstance(change, TextChange):
        at = change.anchor
        if at.fits and text.startswith(at.text, at.start):
            before, after = (text[: at.start] + each + text[at.end :] for each in change.texts)
    return line_diff(before, after, context)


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


def findings_by_request(tx: Tx, ids: list[str]) -> dict[str, list[Finding]]:
    query = select(Finding).where(col(Finding.request_id).in_(requests_by_id(tx, ids)))
    found: dict[str, list[Finding]] = {request_id: [] for request_id in ids}
    for finding in tx.db.exec(query.order_by(col(Finding.id))):
        found[finding.request_id].append(finding)
    return found


def _readable(tx: Tx, table: type[Row]) -> SelectOfScalar[Row]:
    return select(table).where(col(table.agent_id).in_(permitted_ids(tx, Agent, *READ)))
