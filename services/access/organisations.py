"""Organisations, and how the caller stands in theirs."""

from sqlmodel import col, select

from models.access import Member, Organisation
from rules.accounts import Labelled
from rules.errors import forbidden
from rules.permissions import Role
from services.access.audit import audit, record_change
from services.access.callers import found_organisation
from services.access.members import require_manager
from services.access.sign_ins import signed_in_person
from services.work.transaction import Tx


def own_organisation(tx: Tx) -> Organisation:
    return tx.db.get_one(Organisation, tx.organisation_id)


def organisations_of_caller(tx: Tx) -> list[Organisation]:
    """A key learns of no organisation but its own."""
    person_id = tx.db.get_one(Member, tx.caller.member_id).person_id
    if tx.caller.sign_in_id is None or person_id is None:
        return [own_organisation(tx)]
    theirs = select(Organisation).join(Member).where(Member.person_id == person_id)
    present = theirs.where(col(Member.removed_at).is_(None))
    return list(tx.db.exec(present.order_by(col(Organisation.id))))


def create_organisation(tx: Tx, name: str) -> Organisation:
    """For owners alone, since an owner anywhere can make the server call its private network."""
    if tx.caller.role is not Role.OWNER:
        raise forbidden("Only an owner can create another organisation.")
    person, founder = signed_in_person(tx), tx.db.get_one(Member, tx.caller.member_id)
    name = Labelled.parse({"name": name}).name
    owner = found_organisation(tx, name, founder.name, person.id)
    audit(tx, "organisation.created", owner.organisation_id, name)
    return tx.db.get_one(Organisation, owner.organisation_id)


def rename_organisation(tx: Tx, name: str) -> Organisation:
    require_manager(tx)
    organisation = own_organisation(tx)
    organisation.name = Labelled.parse({"name": name}).name
    record_change(tx, "organisation.renamed", organisation.id, organisation.name)
    return organisation
