"""Changing a password, and replacing a lost one."""

from sqlmodel import col, delete

from models.access import Link, LinkKind, Member, Person, SignIn
from rules.accounts import Addressed, Credentials, NewPassword
from rules.errors import not_found
from rules.permissions import Caller
from services.access.audit import audit
from services.access.callers import access_changed, identify
from services.access.links import issue_link, open_link, use_link
from services.access.passwords import find_person, hash_password, prove
from services.access.sign_ins import SignedIn, admit, memberships, signed_in_person, start_sign_in
from services.work.store import Store
from services.work.transaction import Tx


async def change_password(store: Store, caller: Caller, current: str, password: str) -> None:
    """Ends the person's other sign-ins, in every organisation."""
    email = (await store.read(caller, signed_in_person)).email
    chosen = NewPassword.parse({"password": password})
    given = Credentials.parse({"email": email, "password": current})
    person = await prove(store, email, given.password, caller.member_id)
    password_hash = await hash_password(chosen.password)

    def change(tx: Tx) -> None:
        admit(tx, person, caller.member_id)
        _replace_password(tx, password_hash, "password.changed")

    await store.write(caller, change)


def reset_link(store: Store, email: str, base_url: str) -> str:
    """For whoever runs the installation: an admin would gain the person's other organisations."""
    with store.reading(None) as tx:
        member = _member_at(tx, email)
    with store.writing(member.organisation_id) as tx:
        return issue_link(tx, LinkKind.RESET, member.id, base_url)


async def reset_by_link(store: Store, token: str, chosen: NewPassword) -> SignedIn:
    _, member = await store.read(None, open_link, LinkKind.RESET, token)
    password_hash = await hash_password(chosen.password)

    def reset(tx: Tx) -> SignedIn:
        signed_in = start_sign_in(tx, use_link(tx, LinkKind.RESET, token)[1])
        _replace_password(tx, password_hash, "password.reset")
        return signed_in

    return await store.write(member.organisation_id, reset)


async def reset_password(store: Store, email: str, chosen: NewPassword) -> None:
    """For whoever runs the installation, like `reset_link`."""
    member = await store.read(None, _member_at, email)
    password_hash = await hash_password(chosen.password)

    def reset(tx: Tx) -> None:
        tx.act_as(identify(tx, member.id, None))
        _replace_password(tx, password_hash, "password.reset")

    await store.write(member.organisation_id, reset)


def _member_at(tx: Tx, email: str) -> Member:
    person = find_person(tx, Addressed.parse({"email": email}).email)
    if person and (members := memberships(tx, person.id)):
        return members[0]
    raise not_found("A member with this e-mail address")


def _replace_password(tx: Tx, password_hash: str, action: str) -> None:
    """Every other way in that the old password's holder could have kept ends, but for keys."""
    person = tx.db.get_one(Person, tx.db.get_one(Member, tx.caller.member_id).person_id)
    person.password_hash = password_hash
    tx.db.flush()
    members = memberships(tx, person.id)
    ids, others = [each.id for each in members], col(SignIn.id) != (tx.caller.sign_in_id or "")
    tx.db.exec(delete(SignIn).where(col(SignIn.member_id).in_(ids), others))
    tx.db.exec(delete(Link).where(col(Link.member_id).in_(ids)))
    for member in members:
        access_changed(tx, member.organisation_id)
    audit(tx, action, tx.caller.member_id)
