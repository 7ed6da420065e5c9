"""API keys. Only their hashes are stored."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

from sqlmodel import col, false, select

from models.access import ApiKey, Member
from models.columns import now
from rules.accounts import Labelled
from rules.errors import forbidden, invalid, not_found
from rules.permissions import Permission, Role
from services.access.audit import record_change
from services.access.callers import access_changed, hash_secret, new_secret
from services.access.members import manages_members, present_member, require_manager
from services.access.policy import require_unnarrowed
from services.access.resources import require_resource
from services.work.paging import Listing
from services.work.transaction import Tx

KEY_PREFIX = "rdk_"


class KeyState(StrEnum):
    ACTIVE = "active"
    EXPIRED = "expired"
    REVOKED = "revoked"


@dataclass(frozen=True, slots=True)
class Limits:
    """What narrows a key. It never does more than its member may at the time."""

    permissions: Collection[Permission] | None = None
    resource_id: str | None = None
    expires_at: datetime | None = None


UNLIMITED = Limits()


def create_program_key(
    tx: Tx, name: str, role: Role, limits: Limits = UNLIMITED
) -> tuple[ApiKey, str]:
    """Add a program to the organisation, and answer its key and the key's secret."""
    require_manager(tx, role)
    name = Labelled.parse({"name": name}).name
    program = Member(organisation_id=tx.organisation_id, name=name, role=role, is_program=True)
    tx.emit(tx.organisation_id, "member.joined", tx.add(program).id)
    return _issue(tx, program, name, limits)


def create_key(
    tx: Tx, name: str, limits: Limits = UNLIMITED, member_id: str | None = None
) -> tuple[ApiKey, str]:
    """A key that acts as the caller, or one more for a program, and its secret."""
    require_unnarrowed(tx)
    member = present_member(tx, member_id or tx.caller.member_id)
    if member.id != tx.caller.member_id:
        require_manager(tx, member.role)
        if not member.is_program:
            raise forbidden("Nobody can make a key that acts as another person.")
    return _issue(tx, member, Labelled.parse({"name": name}).name, limits)


def list_keys(tx: Tx, member_id: str | None = None) -> Listing[ApiKey]:
    """One's own keys, or everyone's for those who manage members."""
    query = select(ApiKey).where(ApiKey.organisation_id == tx.organisation_id)
    if not manages_members(tx.caller):
        own = ApiKey.member_id == tx.caller.member_id
        query = query.where(false() if tx.caller.narrowed else own)
    return Listing(query.where(ApiKey.member_id == member_id) if member_id else query, ApiKey.id)


def keys_by_id(tx: Tx, ids: Collection[str]) -> dict[str, ApiKey]:
    return {key.id: key for key in tx.db.exec(list_keys(tx).query.where(col(ApiKey.id).in_(ids)))}


def revoke_key(tx: Tx, key_id: str) -> ApiKey:
    key = keys_by_id(tx, [key_id]).get(key_id)
    if key is None:
        raise not_found("The key")
    if key.member_id != tx.caller.member_id:
        require_manager(tx, tx.db.get_one(Member, key.member_id).role)
    if key.revoked_at is None:
        key.revoked_at = now()
        record_change(tx, "key.revoked", key.id, key.name)
        access_changed(tx)
    return key


def key_state(key: ApiKey) -> KeyState:
    if key.revoked_at:
        return KeyState.REVOKED
    return KeyState.EXPIRED if key.expires_at and key.expires_at <= now() else KeyState.ACTIVE


def _issue(tx: Tx, member: Member, name: str, limits: Limits) -> tuple[ApiKey, str]:
    resource = None if limits.resource_id is None else require_resource(tx, limits.resource_id)
    secret = KEY_PREFIX + new_secret()
    key = ApiKey(
        organisation_id=tx.organisation_id,
        member_id=member.id,
        name=name,
        secret_hash=hash_secret(secret),
        hint=secret[:8],
        only_permissions=_permissions(limits.permissions),
        only_resource=resource.id if resource else None,
        expires_at=_expiry(tx, limits.expires_at),
    )
    narrowing = [*(key.only_permissions or ()), *filter(None, [key.only_resource])]
    record_change(tx, "key.created", tx.add(key).id, ", ".join([name, member.role, *narrowing]))
    return key, secret


def _permissions(wanted: Collection[Permission] | None) -> list[str] | None:
    if wanted is None:
        return None
    if not wanted:
        raise invalid("Name at least one permission, or leave the list out.", "permissions")
    if Permission.MEMBERS_MANAGE in wanted:
        raise invalid("A narrowed key cannot manage members.", "permissions")
    return sorted({each.value for each in wanted})


def _expiry(tx: Tx, wanted: datetime | None) -> datetime | None:
    """A key that is made with an expiring key ends with it at the latest."""
    if wanted and (wanted.tzinfo is None or wanted <= now() or wanted.year > 9000):
        raise invalid("Give a time in the future, with its offset from UTC.", "expires_at")
    inherited = tx.caller.valid_until if tx.caller.key_id else None
    return min((each.astimezone(UTC) for each in (wanted, inherited) if each), default=None)
