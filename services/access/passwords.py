"""Checks passwords, at a limited rate and with no hint whether an address has an account."""

import asyncio
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import cache
from typing import TYPE_CHECKING

from sqlalchemy import ColumnElement, func
from sqlmodel import col, delete, select

from models.access import PasswordAttempt, Person
from models.columns import now
from rules.errors import ErrorCode, Refusal, forbidden
from services.access.callers import hash_secret
from services.work.store import Store
from services.work.transaction import Tx

if TYPE_CHECKING:
    from pwdlib import PasswordHash

WINDOW = timedelta(minutes=15)
# The tight limit is per address and client, so that one stranger cannot lock a person out.
TRIES_PER_PAIR = 10
TRIES_PER_EMAIL = 100
TRIES_PER_CLIENT = 100

# Each hash takes 64 MiB, so a flood queues here and holds no transaction meanwhile.
_hashing = ThreadPoolExecutor(2, "redraft-password")


def wrong_password() -> Refusal:
    return forbidden("The e-mail address or the password is wrong.")


def find_person(tx: Tx, email: str) -> Person | None:
    return tx.db.exec(select(Person).where(Person.email == email)).first()


async def hash_password(password: str) -> str:
    return await asyncio.wrap_future(_hashing.submit(lambda: _argon2().hash(_normal(password))))


async def prove(store: Store, email: str, password: str, client: str) -> Person:
    """The person whose password this is. `client` tells senders apart, by address for one."""
    attempt = PasswordAttempt(
        email_hash=hash_secret(store.secret + email), client_hash=hash_secret(store.secret + client)
    )
    await store.write(None, _count, attempt)
    person = await store.read(None, find_person, email)
    matches = await asyncio.wrap_future(_hashing.submit(_matches, person, password))
    if person is None or not matches:
        raise wrong_password()
    await store.write(None, _forgive, attempt)
    return person


async def prove_or_enrol(store: Store, email: str, password: str, client: str) -> Person:
    """Like `prove`, but a new address gets a person, who is not stored yet."""
    if await store.read(None, find_person, email):
        return await prove(store, email, password, client)
    return Person(email=email, password_hash=await hash_password(password))


def _matches(person: Person | None, password: str) -> bool:
    if person is None:
        _argon2().hash(_normal(password))  # takes as long as a check
        return False
    return _argon2().verify(_normal(password), person.password_hash)


def _count(tx: Tx, attempt: PasswordAttempt) -> None:
    """An attempt counts before it is checked, so that many at once gain nothing."""
    tx.db.exec(delete(PasswordAttempt).where(col(PasswordAttempt.created_at) < now() - WINDOW))
    email, client = _same_as(attempt)
    limits = (
        (email & client, TRIES_PER_PAIR),
        (email, TRIES_PER_EMAIL),
        (client, TRIES_PER_CLIENT),
    )
    tries = select(func.count()).select_from(PasswordAttempt)
    if any(tx.db.exec(tries.where(same)).one() >= limit for same, limit in limits):
        raise Refusal(ErrorCode.RATE_LIMITED, "Too many wrong passwords. Try again in 15 minutes.")
    tx.add(attempt)


def _forgive(tx: Tx, attempt: PasswordAttempt) -> None:
    tx.db.exec(delete(PasswordAttempt).where(*_same_as(attempt)))


def _same_as(attempt: PasswordAttempt) -> tuple[ColumnElement[bool], ColumnElement[bool]]:
    return (
        col(PasswordAttempt.email_hash) == attempt.email_hash,
        col(PasswordAttempt.client_hash) == attempt.client_hash,
    )


def _normal(password: str) -> str:
    """Keyboards differ in how they compose an accented letter."""
    return unicodedata.normalize("NFKC", password)


@cache
def _argon2() -> "PasswordHash":
    from pwdlib import PasswordHash

    return PasswordHash.recommended()
