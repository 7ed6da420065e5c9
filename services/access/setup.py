"""The first way in. There is no default password."""

from sqlmodel import col, select

from models.access import LinkKind, Member
from rules.errors import invalid
from rules.permissions import Role
from services.access.callers import installation_owner
from services.access.links import issue_link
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


def _is_set_up(tx: Tx) -> bool:
    query = select(Member.id).where(
        Member.organisation_id == tx.organisation_id,
        Member.role == Role.OWNER,
        col(Member.person_id).is_not(None),
        col(Member.removed_at).is_(None),
    )
    return tx.db.exec(query).first() is not None
