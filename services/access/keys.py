"""API keys. Only their hashes are stored."""

import secrets

from models.access import ApiKey, Member
from rules.errors import forbidden
from rules.permissions import Permission, Role
from services.access.audit import audit
from services.access.callers import hash_secret
from services.access.policy import require_permission
from services.work.transaction import Tx

KEY_PREFIX = "rdk_"


def create_program_key(tx: Tx, name: str, role: Role) -> tuple[ApiKey, str]:
    """Add a program to the organisation, and answer its key and the key's secret."""
    require_permission(tx, Permission.MEMBERS_MANAGE)
    if role is Role.OWNER and tx.caller.role is not Role.OWNER:
        raise forbidden("Only an owner can make another owner.")
    organisation = tx.organisation_id
    program = tx.add(Member(organisation_id=organisation, name=name, role=role, is_program=True))
    secret = KEY_PREFIX + secrets.token_urlsafe(32)
    key = ApiKey(
        organisation_id=organisation,
        member_id=program.id,
        name=name,
        secret_hash=hash_secret(secret),
        hint=secret[:8],
    )
    audit(tx, "key.created", tx.add(key).id, role)
    return key, secret
