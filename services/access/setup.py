"""The first way in. There is no default password."""

from sqlmodel import col, select

from models.access import LinkKind, Member, Organisation, Person
from rules.accounts import FirstOwner
from rules.errors import conflict, invalid
from rules.permissions import Caller, Role
from services.access.audit import audit
from services.access.callers import installation_owner
from services.access.links import issue_link, open_link, use_link
from services.access.members import require_no_member_at
from services.access.passwords import prove_or_enrol
from services.access.sign_ins import SignedIn, admit, start_sign_in
from services.work.store import Store
from services.work.transaction import Tx


def first_start_link(store: Store, base_url: str) -> str | None:
    """A link that sets up the owner, while no owner has a password."""
    owner = installation_owner(store)
    with store.writing(owner) as tx:
        return None if _is_set_up(tx) else issue_link(tx, LinkKind.SETUP, owner.member_id, base_url)


def sign_in_link(store: Store, base_url: str, next_path: str = "/") -> str:
    """A link that signs the owner in once, and leads on to a page of this server."""
    if (
        not next_path.startswith("/")
        or next_path[1:2] in ("/", "\\")
        or not next_path.isprintable()
    ):
        raise invalid("A sign-in link leads to a path on this server.")
    owner = installation_owner(store)
    with store.writing(owner) as tx:
        return issue_link(tx, LinkKind.SIGN_IN, owner.member_id, base_url, next_path)


async def set_up_by_link(store: Store, token: str, given: FirstOwner, client: str) -> SignedIn:
    _, member = await store.read(None, open_link, LinkKind.SETUP, token)
    await store.read(member.organisation_id, _require_not_set_up)
    person = await prove_or_enrol(store, given.email, given.password, client)

    def set_up(tx: Tx) -> SignedIn:
        signed_in = start_sign_in(tx, use_link(tx, LinkKind.SETUP, token)[1])
        _claim(tx, person, given)
        return signed_in

    return await store.write(member.organisation_id, set_up)


async def set_up_owner(store: Store, owner: Caller, given: FirstOwner) -> None:
    """For whoever runs the installation, who needs no link."""
    await store.read(owner, _require_not_set_up)
    person = await prove_or_enrol(store, given.email, given.password, owner.member_id)
    await store.write(owner, _claim, person, given)


def _claim(tx: Tx, person: Person, given: FirstOwner) -> None:
    _require_not_set_up(tx)
    require_no_member_at(tx, person.email)
    owner = tx.db.get_one(Member, tx.caller.member_id)
    admit(tx, person, owner.id)
    owner.person_id, owner.name = person.id, given.name
    if given.organisation:
        tx.db.get_one(Organisation, tx.organisation_id).name = given.organisation
    audit(tx, "owner.set_up", owner.id)


def _require_not_set_up(tx: Tx) -> None:
    if _is_set_up(tx):
        raise conflict("The owner is set up. `redraft account reset-password` replaces a password.")


def _is_set_up(tx: Tx) -> bool:
    query = select(Member.id).where(
        Member.organisation_id == tx.organisation_id,
        Member.role == Role.OWNER,
        col(Member.person_id).is_not(None),
        col(Member.removed_at).is_(None),
    )
    return tx.db.exec(query).first() is not None
