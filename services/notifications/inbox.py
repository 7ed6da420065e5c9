"""A member's own notifications, as far as they may still see what those are about."""

from sqlalchemy import ColumnElement, or_, union_all
from sqlmodel import col, select, update
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Agent
from models.columns import now
from models.notifications import Notification
from rules.errors import invalid, not_found
from rules.notifications import NEEDS
from rules.permissions import Permission
from services.access.policy import permitted_ids
from services.access.resources import resource_tables
from services.work.paging import MAX_PAGE, Listing
from services.work.transaction import Tx

_UNREAD = col(Notification.read_at).is_(None)


def list_notifications(tx: Tx, unread: bool = False) -> Listing[Notification]:
    return Listing(_shown(tx).where(_UNREAD) if unread else _shown(tx), Notification.id)


def unread_count(tx: Tx) -> int:
    return list_notifications(tx, unread=True).count(tx)


def notifications_by_id(tx: Tx, ids: list[str]) -> dict[str, Notification]:
    return {row.id: row for row in tx.db.exec(_shown(tx).where(col(Notification.id).in_(ids)))}


def mark_read(tx: Tx, ids: list[str] | None) -> int:
    """Without ids, all of them. Answers how many stay unread."""
    marking = update(Notification).where(*_visible(tx), _UNREAD).values(read_at=now())
    if ids is not None:
        if len(ids) > MAX_PAGE:
            raise invalid(f"Name at most {MAX_PAGE:,} notifications, or none to mark all.", "ids")
        if set(ids) - notifications_by_id(tx, ids).keys():
            raise not_found("The notification")
        marking = marking.where(col(Notification.id).in_(ids))
    if tx.db.connection().execute(marking).rowcount:
        tx.emit(tx.caller.member_id, "notification.read")
    return unread_count(tx)


def may_see(tx: Tx, notification: Notification) -> bool:
    query = select(Notification.id).where(Notification.id == notification.id, *_visible(tx))
    return tx.db.exec(query).first() is not None


def _shown(tx: Tx) -> SelectOfScalar[Notification]:
    return select(Notification).where(Notification.in_app, *_visible(tx))


def _visible(tx: Tx) -> list[ColumnElement[bool]]:
    seen = union_all(*(permitted_ids(tx, t, Permission.VIEW) for t in resource_tables().values()))
    about, also = col(Notification.about_id), col(Notification.also_about_id)
    further = (
        or_(col(Notification.kind).not_in(kinds), about.in_(permitted_ids(tx, Agent, needed)))
        for needed, kinds in NEEDS.items()
    )
    own = col(Notification.member_id) == tx.caller.member_id
    return [own, about.in_(seen), or_(also.is_(None), also.in_(seen)), *further]
