"""Turns a key, a member or the machine's owner into a caller."""

import hashlib

from sqlmodel import col, select

from models.access import ApiKey, Member, Organisation
from models.columns import now
from rules.errors import forbidden
from rules.permissions import Caller, Permission, Role
from services.work.store import Store
from services.work.transaction import Tx


def hash_secret(secret: str) -> str:
    """A fast hash is enough, since these secrets are long and random."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def authenticate_key(tx: Tx, secret: str) -> Caller | None:
    query = select(Member, ApiKey).join(ApiKey).where(ApiKey.secret_hash == hash_secret(secret))
    found = tx.db.exec(query).first()
    return _caller(*found) if found else None


def identify(tx: Tx, member_id: str, key_id: str | None) -> Caller:
    """The rights that a member holds now. Refused if the member or the key is gone."""
    member = tx.db.get_one(Member, member_id)
    if caller := _caller(member, tx.db.get_one(ApiKey, key_id) if key_id else None):
        return caller
    raise forbidden("Whoever started this no longer has access.")


def installation_owner(store: Store) -> Caller:
    """Whom commands act as: the owner of the first organisation, which is made on first use."""
    with store.reading(None) as tx:
        if owner := _first_owner(tx):
            return owner
    with store.writing(None) as tx:
        return _first_owner(tx) or found_organisation(tx, "My organisation")


def found_organisation(tx: Tx, name: str) -> Caller:
    organisation = tx.add(Organisation(name=name))
    owner = tx.add(Member(organisation_id=organisation.id, name="Owner", role=Role.OWNER))
    return Caller(organisation.id, owner.id, owner.role)


def _first_owner(tx: Tx) -> Caller | None:
    query = select(Member).where(Member.role == Role.OWNER, col(Member.removed_at).is_(None))
    owner = tx.db.exec(query.order_by(col(Member.organisation_id), col(Member.id))).first()
    return _caller(owner, None) if owner else None


def _caller(member: Member, key: ApiKey | None) -> Caller | None:
    ended = key and (key.revoked_at or (key.expires_at and key.expires_at <= now()))
    if member.removed_at or ended:
        return None
    narrowed = key.only_permissions if key else None
    return Caller(
        member.organisation_id,
        member.id,
        member.role,
        member.knowledge_admin,
        key.id if key else None,
        None if narrowed is None else frozenset(map(Permission, narrowed)),
        key.only_resource if key else None,
    )
