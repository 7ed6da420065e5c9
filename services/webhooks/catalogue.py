"""Setting webhooks up, and reading and replaying what they sent."""

import base64
import secrets
from collections.abc import Sequence

from sqlmodel import col, false, select

from models.columns import now
from models.webhooks import Delivery, Webhook
from rules.addresses import why_url_barred
from rules.errors import conflict, invalid, not_found
from rules.permissions import Permission
from services.access import vault
from services.access.audit import record_change
from services.access.policy import require_permission, require_unnarrowed
from services.access.resources import Named
from services.work.events import latest_sequence
from services.work.paging import Listing
from services.work.transaction import Tx

MAX_WEBHOOKS = 50
MAX_TYPES = 100
MAX_URL = 2000


def create_webhook(tx: Tx, name: str, url: str, types: Sequence[str]) -> tuple[Webhook, str]:
    """It sends what happens from now on. Answers its signing secret too, which is shown once."""
    require_sender(tx)
    Named.parse({"name": name})
    existing = list_webhooks(tx).all(tx)
    if any(each.name == name for each in existing):
        raise conflict(f"The name '{name}' is taken.")
    if len(existing) >= MAX_WEBHOOKS or len(url) > MAX_URL:
        raise invalid(
            f"There are at most {MAX_WEBHOOKS} webhooks, with URLs of {MAX_URL:,} characters."
        )
    if why := why_url_barred(url, tx.caller.is_admin):
        raise invalid(f"This address cannot be used. {why}", "url")
    secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
    webhook = Webhook(
        organisation_id=tx.organisation_id,
        name=name,
        url=url,
        sealed_secret=vault.seal(tx.store, secret, url),
        private_network=tx.caller.is_admin,
        types=_checked(types),
        member_id=tx.caller.member_id,
        key_id=tx.caller.key_id,
        cursor=latest_sequence(tx),
    )
    _tell(tx, tx.add(webhook), "created")
    return webhook, secret


def update_webhook(
    tx: Tx, webhook_id: str, types: Sequence[str] | None, paused: bool | None
) -> Webhook:
    """It then sends with the caller's rights. Resuming catches up on what the log still holds."""
    webhook = _managed(tx, webhook_id)
    webhook.member_id, webhook.key_id = tx.caller.member_id, tx.caller.key_id
    if types is not None:
        webhook.types = _checked(types)
    if paused is not None:
        webhook.paused_because = "A person paused it." if paused else None
    _tell(tx, webhook, "updated")
    return webhook


def delete_webhook(tx: Tx, webhook_id: str) -> None:
    webhook = _managed(tx, webhook_id)
    _tell(tx, webhook, "deleted")
    tx.db.delete(webhook)


def replay(tx: Tx, delivery_id: str) -> Delivery:
    """Send it again under a new id, so that a receiver does not take it for a repeat."""
    earlier = deliveries_by_id(tx, [delivery_id]).get(delivery_id)
    if earlier is None:
        raise not_found("The delivery")
    webhook = _managed(tx, earlier.webhook_id)
    _tell(tx, webhook, "replayed")
    return tx.add(
        Delivery(
            organisation_id=tx.organisation_id,
            webhook_id=webhook.id,
            payload=earlier.payload,
            due_at=now(),
        )
    )


def require_sender(tx: Tx) -> None:
    """A webhook tells of everything in the organisation, which these rights may all see."""
    require_unnarrowed(tx)
    for permission in (Permission.CONNECTIONS_MANAGE, Permission.VIEW, Permission.RUNS_VIEW):
        require_permission(tx, permission)


def list_webhooks(tx: Tx) -> Listing[Webhook]:
    query = select(Webhook).where(Webhook.organisation_id == tx.organisation_id)
    if tx.caller.narrowed or not tx.caller.holds(Permission.CONNECTIONS_MANAGE):
        query = query.where(false())
    return Listing(query, Webhook.name, newest_first=False)


def webhooks_by_id(tx: Tx, ids: list[str]) -> dict[str, Webhook]:
    return {
        row.id: row for row in tx.db.exec(list_webhooks(tx).query.where(col(Webhook.id).in_(ids)))
    }


def list_deliveries(tx: Tx, webhook_id: str | None = None) -> Listing[Delivery]:
    readable = list_webhooks(tx).query.with_only_columns(col(Webhook.id))
    query = select(Delivery).where(col(Delivery.webhook_id).in_(readable))
    return Listing(
        query if webhook_id is None else query.where(Delivery.webhook_id == webhook_id), Delivery.id
    )


def deliveries_by_id(tx: Tx, ids: list[str]) -> dict[str, Delivery]:
    return {
        row.id: row
        for row in tx.db.exec(list_deliveries(tx).query.where(col(Delivery.id).in_(ids)))
    }


def _managed(tx: Tx, webhook_id: str) -> Webhook:
    if webhook := webhooks_by_id(tx, [webhook_id]).get(webhook_id):
        return webhook
    raise not_found("The webhook")


def _checked(types: Sequence[str]) -> list[str]:
    if len(types) > MAX_TYPES or any(not 0 < len(each) <= 100 for each in types):
        raise invalid(f"Name at most {MAX_TYPES} types, such as 'agent.published'.", "types")
    return list(types)


def _tell(tx: Tx, webhook: Webhook, what: str) -> None:
    record_change(tx, f"webhook.{what}", webhook.id, webhook.name)
