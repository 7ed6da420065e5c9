"""One-time links. The token is in the fragment, which browsers send to no server or log."""

from datetime import timedelta

from sqlmodel import col, delete

from models.access import Link, LinkKind, Member
from models.columns import now
from rules.errors import Refusal, forbidden
from services.access.callers import hash_secret, new_secret
from services.work.transaction import Tx

LIFETIMES = {
    LinkKind.SETUP: timedelta(days=1),
    LinkKind.RESET: timedelta(hours=1),
    LinkKind.SIGN_IN: timedelta(hours=1),
}


def link_to(base_url: str, page: str, token: str) -> str:
    return f"{base_url.rstrip('/')}/{page}#token={token}"


def dead_link() -> Refusal:
    return forbidden("This link was used, revoked or has expired. Ask for a new one.")


def issue_link(tx: Tx, kind: LinkKind, member_id: str, base_url: str, next_path: str = "/") -> str:
    tx.db.exec(delete(Link).where(col(Link.expires_at) <= now()))
    token = new_secret()
    link = Link(
        secret_hash=hash_secret(token),
        kind=kind,
        member_id=member_id,
        next_path=next_path,
        expires_at=now() + LIFETIMES[kind],
    )
    tx.add(link)
    return link_to(base_url, kind, token)


def open_link(tx: Tx, kind: LinkKind, token: str) -> tuple[Link, Member]:
    """A link that can still be used, and whose account it opens."""
    link = tx.db.get(Link, hash_secret(token))
    if link is None or link.kind is not kind or link.expires_at <= now():
        raise dead_link()
    member = tx.db.get_one(Member, link.member_id)
    if member.removed_at:
        raise dead_link()
    return link, member


def use_link(tx: Tx, kind: LinkKind, token: str) -> tuple[Link, Member]:
    link, member = open_link(tx, kind, token)
    tx.db.delete(link)
    tx.db.flush()
    return link, member
