"""Signing in and out, and moving between one's organisations."""

from dataclasses import dataclass, field, replace
from datetime import timedelta

from sqlmodel import col, delete, select, update

from models.access import LinkKind, Member, Person, SignIn
from models.columns import now
from rules.accounts import Credentials
from rules.errors import conflict, forbidden, not_found
from rules.permissions import Caller
from services.access.audit import audit
from services.access.callers import access_changed, caller_of, hash_secret, new_secret
from services.access.links import open_link, use_link
from services.access.passwords import find_person, prove, wrong_password
from services.work.store import Store
from services.work.transaction import Tx

LIFETIME = timedelta(days=14)


@dataclass(frozen=True, slots=True)
class SignedIn:
    caller: Caller
    secret: str = field(repr=False)
    next_path: str = "/"


async def sign_in(store: Store, given: Credentials, client: str) -> SignedIn:
    """Opens the organisation that the person used last."""
    person = await prove(store, given.email, given.password, client)
    members = await store.read(None, memberships, person.id)
    if not members:
        raise forbidden("You are no longer a member of any organisation.")
    member = next((each for each in members if each.id == person.last_member_id), members[0])

    def start(tx: Tx) -> SignedIn:
        admit(tx, person, member.id)
        return start_sign_in(tx, tx.db.get_one(Member, member.id))

    return await store.write(member.organisation_id, start)


async def sign_in_by_link(store: Store, token: str) -> SignedIn:
    def start(tx: Tx) -> SignedIn:
        link, member = use_link(tx, LinkKind.SIGN_IN, token)
        return replace(start_sign_in(tx, member), next_path=link.next_path)

    _, member = await store.read(None, open_link, LinkKind.SIGN_IN, token)
    return await store.write(member.organisation_id, start)


def admit(tx: Tx, person: Person, member_id: str) -> None:
    """Store a new person, or make sure that the password which was proved is still theirs."""
    known = find_person(tx, person.email)
    if known is None:
        tx.add(Person(**person.model_dump()))
    elif known.id != person.id:
        raise conflict("This address got an account just now. Try again with its password.")
    # One statement, which a change of password under another organisation's lock must wait for.
    unchanged = update(Person).where(
        col(Person.id) == person.id, col(Person.password_hash) == person.password_hash
    )
    if not tx.db.exec(unchanged.values(last_member_id=member_id)).rowcount:
        raise wrong_password()


def start_sign_in(tx: Tx, member: Member) -> SignedIn:
    """From here on the transaction acts for the member."""
    expired = delete(SignIn).where(col(SignIn.expires_at) <= now())
    tx.db.exec(expired.where(col(SignIn.member_id) == member.id))
    secret = new_secret()
    row = SignIn(member_id=member.id, secret_hash=hash_secret(secret), expires_at=now() + LIFETIME)
    caller = caller_of(member, tx.add(row))
    if caller is None:
        raise forbidden("You are no longer a member of this organisation.")
    tx.act_as(caller)
    audit(tx, "member.signed_in", member.id)
    return SignedIn(caller, secret)


def sign_out(tx: Tx) -> None:
    tx.db.delete(_own_sign_in(tx))
    access_changed(tx)


def switch_organisation(tx: Tx, organisation_id: str) -> Caller:
    """Move the caller's sign-in to another of their organisations."""
    person, row = signed_in_person(tx), _own_sign_in(tx)
    for member in memberships(tx, person.id):
        if member.organisation_id == organisation_id and (caller := caller_of(member, row)):
            row.member_id = person.last_member_id = member.id
            access_changed(tx)
            return caller
    raise not_found("The organisation")


def signed_in_person(tx: Tx) -> Person:
    """A key belongs to one organisation, and so never speaks for the person."""
    member = tx.db.get_one(Member, _own_sign_in(tx).member_id)
    if member.person_id is None:
        raise forbidden("Set up the owner's account first: `redraft account setup`.")
    return tx.db.get_one(Person, member.person_id)


def memberships(tx: Tx, person_id: str) -> list[Member]:
    query = select(Member).where(Member.person_id == person_id, col(Member.removed_at).is_(None))
    return list(tx.db.exec(query.order_by(col(Member.id))))


def _own_sign_in(tx: Tx) -> SignIn:
    row = tx.db.get(SignIn, tx.caller.sign_in_id or "")
    if row is None:
        raise forbidden("This needs a person who is signed in, and not a key.")
    return row
