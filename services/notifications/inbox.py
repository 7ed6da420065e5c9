"""A member's own notifications, as far as they may still see what those are about."""

from collections import defaultdict
from datetime import timedelta

from sqlalchemy import ColumnElement, or_, union_all
from sqlmodel import col, delete, select, update
from sqlmodel.sql.expression import SelectOfScalar

from models.agents import Agent
from models.columns import first_id_at, now
from models.notifications import Notification
from rules.errors import invalid, not_found
from rules.notifications import NEEDS
from rules.permissions import Permission
from services.access.policy import permitted_ids
from services.access.resources import resource_tables
from services.work.paging import MAX_PAGE, Listing
from services.work.store import Store
from services.work.transaction import Tx

KEPT_FOR = timedelta(days=90)
PRUNED_AT_ONCE = 2000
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


async def prune(store: Store) -> None:
    for organisation_id, ids in (await store.read(None, _old)).items():
        await store.write(organisation_id, _delete, ids)


def _old(tx: Tx) -> dict[str, list[str]]:
    query = select(Notification.organisation_id, Notification.id).limit(PRUNED_AT_ONCE)
    old = query.where(Notification.id < first_id_at("not", now() - KEPT_FOR))
    found = defaultdict(list)
    for organisation_id, notification_id in tx.db.exec(old):
        found[organisation_id].append(notification_id)
    return found


def _delete(tx: Tx, ids: list[str]) -> None:
    tx.db.exec(delete(Notification).where(col(Notification.id).in_(ids)))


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
