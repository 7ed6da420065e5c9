"""Turns a key, a sign-in, a member or the machine's owner into a caller."""

import hashlib
import secrets
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import TypeVar

from sqlmodel import col, select

from models.access import ApiKey, Member, Organisation, SignIn
from models.columns import now
from rules.errors import forbidden
from rules.permissions import Caller, Permission, Role
from services.work.store import Store
from services.work.transaction import Tx, chunks

ACCESS_CHANGED = "access.changed"

Row = TypeVar("Row", Member, ApiKey, SignIn)


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def hash_secret(secret: str) -> str:
    """A fast hash is enough, since these secrets are long and random."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def access_changed(tx: Tx, organisation_id: str | None = None) -> None:
    """Have the open subscriptions of an organisation authorised again."""
    tx.emit(organisation_id or tx.organisation_id, ACCESS_CHANGED)


def authenticate_key(tx: Tx, secret: str) -> Caller | None:
    query = select(Member, ApiKey).join(ApiKey).where(ApiKey.secret_hash == hash_secret(secret))
    found = tx.db.exec(query).first()
    return caller_of(*found) if found else None


def authenticate_sign_in(tx: Tx, secret: str) -> Caller | None:
    query = select(Member, SignIn).join(SignIn).where(SignIn.secret_hash == hash_secret(secret))
    found = tx.db.exec(query).first()
    return caller_of(*found) if found else None


def identify(tx: Tx, member_id: str, key_id: str | None) -> Caller:
    """The rights that a member holds now. Refused if the member or the key is gone."""
    member = tx.db.get_one(Member, member_id)
    if caller := caller_of(member, tx.db.get_one(ApiKey, key_id) if key_id else None):
        return caller
    raise forbidden("Whoever started this no longer has access.")


def still_valid(tx: Tx, callers: Collection[Caller]) -> dict[Caller, Caller | None]:
    """Each caller's present rights, or None if the key, sign-in or membership has ended."""
    members = _by_id(tx, Member, (each.member_id for each in callers))
    credentials: dict[str, ApiKey | SignIn] = {
        **_by_id(tx, ApiKey, (each.key_id for each in callers)),
        **_by_id(tx, SignIn, (each.sign_in_id for each in callers)),
    }

    def present(caller: Caller) -> Caller | None:
        member, through = members[caller.member_id], caller.key_id or caller.sign_in_id
        if through is None:
            return caller_of(member)
        found = credentials.get(through)
        return caller_of(member, found) if found and found.member_id == member.id else None

    return {caller: present(caller) for caller in callers}


def renewed(tx: Tx) -> Caller:
    """The caller's present rights. Refused if the key, sign-in or membership has ended."""
    if caller := still_valid(tx, [tx.caller])[tx.caller]:
        return caller
    raise forbidden("The key or the sign-in has ended.")


def installation_owner(store: Store) -> Caller:
    """Whom commands act as: the owner of the first organisation, which is made on first use."""
    with store.reading(None) as tx:
        if owner := _first_owner(tx):
            return owner
    with store.writing(None) as tx:
        return _first_owner(tx) or found_organisation(tx, "My organisation")


def found_organisation(
    tx: Tx, name: str, owner_name: str = "Owner", person_id: str | None = None
) -> Caller:
    organisation = tx.add(Organisation(name=name))
    owner = Member(
        organisation_id=organisation.id, name=owner_name, role=Role.OWNER, person_id=person_id
    )
    return Caller(organisation.id, tx.add(owner).id, owner.role)


def caller_of(member: Member, through: ApiKey | SignIn | None = None) -> Caller | None:
    """None if the membership, or the key or sign-in that it is used through, has ended."""
    until = through.expires_at if through else None
    if member.removed_at or (until and until <= now()):
        return None
    caller = Caller(
        member.organisation_id, member.id, member.role, member.knowledge_admin, valid_until=until
    )
    if isinstance(through, ApiKey):
        return None if through.revoked_at else _narrowed(caller, through)
    return replace(caller, sign_in_id=through.id) if through else caller


def _narrowed(caller: Caller, key: ApiKey) -> Caller:
    only = key.only_permissions
    permissions = None if only is None else frozenset(map(Permission, only))
    return replace(
        caller, key_id=key.id, only_permissions=permissions, only_resource=key.only_resource
    )


def _first_owner(tx: Tx) -> Caller | None:
    query = select(Member).where(
        Member.role == Role.OWNER, ~col(Member.is_program), col(Member.removed_at).is_(None)
    )
    owner = tx.db.exec(query.order_by(col(Member.organisation_id), col(Member.id))).first()
    return caller_of(owner) if owner else None


def _by_id(tx: Tx, table: type[Row], ids: Iterable[str | None]) -> dict[str, Row]:
    return {
        row.id: row
        for piece in chunks({each for each in ids if each})
        for row in tx.db.exec(select(table).where(col(table.id).in_(piece)))
    }
