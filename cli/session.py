"""A command's hold on the store, as its owner."""

from contextlib import AbstractContextManager
from functools import cache

from cli.garbage import loaded
from rules.permissions import Caller
from services.access.callers import installation_owner
from services.app import open_store
from services.work.outbox import this_process
from services.work.settings import from_environment
from services.work.store import Store
from services.work.transaction import Tx


@cache
def store() -> Store:
    loaded()
    return open_store(from_environment(), holder=this_process())


@cache
def owner() -> Caller:
    return installation_owner(store())


def reading() -> AbstractContextManager[Tx]:
    return store().reading(owner())


def writing() -> AbstractContextManager[Tx]:
    return store().writing(owner())
