"""Doing a part of a transaction with another member's rights."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from services.access.callers import identify
from services.work.transaction import Tx


@contextmanager
def acting_for(tx: Tx, member_id: str, key_id: str | None = None) -> Iterator[Tx]:
    """The same transaction with that member's current rights. Refused if their access ended."""
    theirs = copy(tx)
    theirs.act_as(identify(tx, member_id, key_id))
    yield theirs
    tx.should_wake |= theirs.should_wake
