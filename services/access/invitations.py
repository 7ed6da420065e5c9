"""Invitations, each a link that works once."""

from dataclasses import dataclass, field
from datetime import timedelta

from sqlmodel import col, delete, select

from models.access import Invitation, Member, Organisation
from models.columns import now
from rules.accounts import Addressed, Newcomer
from rules.errors import not_found
from rules.permissions import Role
from services.access.audit import record_change
from services.access.callers import hash_secret, new_secret
from services.access.links import dead_link, link_to
from services.access.members import describe_role, require_manager, require_no_member_at
from services.access.passwords import prove_or_enrol
from services.access.sign_ins import SignedIn, admit, start_sign_in
from services.work.paging import Listing
from services.work.store import Store
from services.work.transaction import Tx

LIFETIME = timedelta(days=7)


@dataclass(frozen=True, slots=True)
class Invited:
    invitation: Invitation
    link: str = field(repr=False)


def invite(tx: Tx, email: str, role: Role, knowledge_admin: bool) -> tuple[Invitation, str]:
    """The invitation, which replaces any earlier one to the address, and its link."""
    require_manager(tx, role)
    email = Addressed.parse({"email": email}).email
    require_no_member_at(tx, email)
    here = col(Invitation.organisation_id) == tx.organisation_id
    tx.db.exec(delete(Invitation).where(here, col(Invitation.email) == email))
    token = new_secret()
    invitation = Invitation(
        organisation_id=tx.organisation_id,
        email=email,
        role=role,
        knowledge_admin=knowledge_admin,
        invited_by=tx.caller.member_id,
        secret_hash=hash_secret(token),
        expires_at=now() + LIFETIME,
    )
    detail = f"{email} as {describe_role(role, knowledge_admin)}"
    record_change(tx, "invitation.created", tx.add(invitation).id, detail)
    link = link_to(tx.store.settings.public_url or "", "invite", token)
    tx.announce(Invited(invitation, link))
    return invitation, link


def list_invitations(tx: Tx) -> Listing[Invitation]:
    require_manager(tx)
    query = select(Invitation).where(Invitation.organisation_id == tx.organisation_id)
    return Listing(query.where(Invitation.expires_at > now()), Invitation.id)


def revoke_invitation(tx: Tx, invitation_id: str) -> None:
    query = list_invitations(tx).query.where(Invitation.id == invitation_id)
    invitation = tx.db.exec(query).first()
    if invitation is None:
        raise not_found("The invitation")
    tx.db.delete(invitation)
    record_change(tx, "invitation.revoked", invitation.id, invitation.email)


def open_invitation(tx: Tx, token: str) -> tuple[Invitation, Organisation]:
    query = select(Invitation, Organisation).join(Organisation)
    query = query.where(Invitation.secret_hash == hash_secret(token), Invitation.expires_at > now())
    if found := tx.db.exec(query).first():
        return found
    raise dead_link()


async def accept_invitation(store: Store, token: str, given: Newcomer, client: str) -> SignedIn:
    """The link alone never opens an existing account, since the inviter has seen it too."""
    invitation, _ = await store.read(None, open_invitation, token)
    person = await prove_or_enrol(store, invitation.email, given.password, client)
    member = Member(
        organisation_id=invitation.organisation_id,
        person_id=person.id,
        name=given.name,
        role=invitation.role,
        knowledge_admin=invitation.knowledge_admin,
    )

    def join(tx: Tx) -> SignedIn:
        tx.db.delete(open_invitation(tx, token)[0])
        require_no_member_at(tx, person.email)
        admit(tx, person, member.id)
        signed_in = start_sign_in(tx, tx.add(member))
        record_change(tx, "invitation.accepted", invitation.id, member.role)
        tx.emit(tx.organisation_id, "member.joined", member.id)
        return signed_in

    return await store.write(invitation.organisation_id, join)
