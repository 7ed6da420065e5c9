"""The people and programs of an organisation, and their roles."""

from collections.abc import Collection

from sqlmodel import col, delete, false, select, update
from sqlmodel.sql.expression import SelectOfScalar

from models.access import ApiKey, Grant, Invitation, Member, Person, SignIn
from models.columns import now
from rules.accounts import may_assign
from rules.errors import conflict, forbidden, not_found
from rules.permissions import Caller, Permission, Role
from services.access.audit import audit
from services.access.callers import access_changed
from services.access.policy import require_permission, require_unnarrowed
from services.work.paging import Listing
from services.work.transaction import Tx


def manages_members(caller: Caller) -> bool:
    return not caller.narrowed and caller.holds(Permission.MEMBERS_MANAGE)


def require_manager(tx: Tx, *roles: Role) -> None:
    """Refused unless the caller manages members, and those with these roles among them."""
    require_unnarrowed(tx)
    require_permission(tx, Permission.MEMBERS_MANAGE)
    if not all(may_assign(tx.caller.role, role) for role in roles):
        raise forbidden("Only an owner can make an owner, or change one.")


def list_members(tx: Tx) -> Listing[Member]:
    """Everyone may see whom they can share with, but for a narrowed key."""
    query = _present(tx).where(false()) if tx.caller.narrowed else _present(tx)
    return Listing(query, Member.id, newest_first=False)


def members_by_id(tx: Tx, ids: Collection[str]) -> dict[str, Member]:
    """Former members too, since what they decided stays."""
    query = select(Member).where(Member.organisation_id == tx.organisation_id)
    return {row.id: row for row in tx.db.exec(query.where(col(Member.id).in_(ids)))}


def emails_of(tx: Tx, ids: Collection[str]) -> dict[str, str]:
    query = select(Member.id, Person.email).join(Person).where(col(Member.id).in_(ids))
    query = query.where(Member.organisation_id == tx.organisation_id)
    if not manages_members(tx.caller):
        query = query.where(false() if tx.caller.narrowed else Member.id == tx.caller.member_id)
    return dict(tx.db.exec(query).all())


def member_id_of(tx: Tx, id_or_email: str) -> str:
    """Of a present or a former member."""
    query = select(Member.id).outerjoin(Person).where(Member.organisation_id == tx.organisation_id)
    named = (col(Member.id) == id_or_email) | (Person.email == id_or_email.strip().lower())
    if member_id := tx.db.exec(query.where(named).order_by(col(Member.id).desc())).first():
        return member_id
    raise not_found("The member")


def present_member(tx: Tx, member_id: str) -> Member:
    if member := tx.db.exec(_present(tx).where(Member.id == member_id)).first():
        return member
    raise not_found("The member")


def require_no_member_at(tx: Tx, email: str) -> None:
    if tx.db.exec(_present(tx).join(Person).where(Person.email == email)).first():
        raise conflict("Someone with this e-mail address is a member already.")


def update_member(
    tx: Tx, member_id: str, role: Role | None, knowledge_admin: bool | None
) -> Member:
    """None leaves that part as it is."""
    member = present_member(tx, member_id)
    role = role or member.role
    require_manager(tx, member.role, role)
    extra = member.knowledge_admin if knowledge_admin is None else knowledge_admin
    if (role, extra) == (member.role, member.knowledge_admin):
        return member
    if role is not Role.OWNER:
        _require_another_owner(tx, member)
    audit(tx, "member.changed", member.id, describe_role(role, extra))
    member.role, member.knowledge_admin = role, extra
    _void_invitations(tx, member, [each for each in Role if not may_assign(role, each)])
    access_changed(tx)
    return tx.add(member)


def remove_member(tx: Tx, member_id: str) -> Member:
    """Anyone may leave. What they own stays, and an admin can hand it on."""
    member = present_member(tx, member_id)
    require_unnarrowed(tx)
    if member.id != tx.caller.member_id:
        require_manager(tx, member.role)
    _require_another_owner(tx, member)
    member.removed_at = now()
    live = update(ApiKey).where(
        col(ApiKey.member_id) == member.id, col(ApiKey.revoked_at).is_(None)
    )
    tx.db.exec(live.values(revoked_at=member.removed_at))
    for table in (SignIn, Grant):
        tx.db.exec(delete(table).where(col(table.member_id) == member.id))
    _void_invitations(tx, member, list(Role))
    audit(tx, "member.removed", member.id)
    access_changed(tx)
    return member


def describe_role(role: Role, knowledge_admin: bool) -> str:
    return f"{role}, knowledge admin" if knowledge_admin else role


def _present(tx: Tx) -> SelectOfScalar[Member]:
    here = Member.organisation_id == tx.organisation_id
    return select(Member).where(here, col(Member.removed_at).is_(None))


def _require_another_owner(tx: Tx, member: Member) -> None:
    """A program does not count, since its key may be lost or expire."""
    others = _present(tx).where(
        Member.role == Role.OWNER, ~col(Member.is_program), Member.id != member.id
    )
    if tx.db.exec(others).first() is None:
        raise conflict("An organisation needs an owner. Make another person an owner first.")


def _void_invitations(tx: Tx, inviter: Member, roles: list[Role]) -> None:
    """An invitation must not outlive the right to give it, or it is a way back in."""
    theirs = col(Invitation.invited_by) == inviter.id
    tx.db.exec(delete(Invitation).where(theirs, col(Invitation.role).in_(roles)))
