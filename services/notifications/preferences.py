"""Which kinds each member receives through which channel."""

from itertools import product

from sqlmodel import select

from models.notifications import Preference
from rules.errors import forbidden
from rules.notifications import Channel, NotificationKind, on_by_default
from services.work.transaction import Tx

Choices = dict[tuple[NotificationKind, Channel], bool]


def choices_of(tx: Tx, member_id: str) -> Choices:
    defaults = {pair: on_by_default(*pair) for pair in product(NotificationKind, Channel)}
    chosen = tx.db.exec(select(Preference).where(Preference.member_id == member_id))
    return defaults | {(row.kind, row.channel): row.enabled for row in chosen}


def own_choices(tx: Tx) -> Choices:
    return choices_of(tx, tx.caller.member_id)


def choose(tx: Tx, kind: NotificationKind, channel: Channel, enabled: bool) -> Choices:
    if tx.caller.narrowed:
        raise forbidden("A narrowed key cannot change what its member is told.")
    row = {"member_id": tx.caller.member_id, "kind": kind, "channel": channel, "enabled": enabled}
    tx.upsert(Preference, [row])
    return own_choices(tx)
