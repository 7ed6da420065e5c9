"""The job that sends a webhook's due deliveries, oldest first. Each arrives at least once."""

from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import col, select, update

from llm import endpoints
from models.columns import now
from models.webhooks import Delivery, DeliveryState, Webhook
from rules.progress import WorkStatus
from services.access import vault
from services.webhooks.catalogue import require_sender
from services.webhooks.collecting import pause
from services.work.execution import Work
from services.work.transaction import Tx

TIMEOUT_SECONDS = 15
RETRY_SECONDS = (5, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400)
GONE = 410


@dataclass(frozen=True, slots=True)
class Outcome:
    status: int | None = None
    error: str | None = None
    retry_after: float | None = None


async def send_due(work: Work) -> None:
    while due := await work.read(_next, work.subject_id):
        address, delivery = due
        try:
            reply = await endpoints.post(address, delivery.id, delivery.payload)
            outcome = Outcome(reply.status, None, reply.retry_after)
        except (endpoints.NotSent, endpoints.NoReply) as problem:
            outcome = Outcome(error=str(problem))
        await work.write(_record, delivery.id, outcome)
    await work.finish(lambda _: None)


def halt(tx: Tx, webhook_id: str, _: WorkStatus, reason: str) -> None:
    if webhook := tx.db.get(Webhook, webhook_id):
        pause(tx, webhook, reason)


def _next(tx: Tx, webhook_id: str) -> tuple[endpoints.EndpointAddress, Delivery] | None:
    require_sender(tx)
    webhook = tx.db.get(Webhook, webhook_id)
    query = select(Delivery).where(Delivery.webhook_id == webhook_id, col(Delivery.due_at) <= now())
    delivery = tx.db.exec(query.order_by(col(Delivery.id)).limit(1)).first()
    if webhook is None or webhook.paused_because or delivery is None:
        return None
    secret = vault.unseal(tx.store, webhook.sealed_secret, webhook.url)
    address = endpoints.EndpointAddress(
        webhook.name, webhook.url, secret, webhook.private_network, TIMEOUT_SECONDS, False
    )
    return address, delivery


def _record(tx: Tx, delivery_id: str, outcome: Outcome) -> None:
    delivery = tx.db.get(Delivery, delivery_id)
    if delivery is None:
        return
    delivery.attempts += 1
    delivery.last_status, delivery.last_error = outcome.status, outcome.error
    if outcome.status and 200 <= outcome.status < 300:
        delivery.state, delivery.due_at = DeliveryState.DELIVERED, None
    elif delivery.attempts > len(RETRY_SECONDS):
        delivery.state, delivery.due_at = DeliveryState.GIVEN_UP, None
    else:
        _put_off(tx, delivery, outcome)
    tx.emit(delivery.webhook_id, f"delivery.{delivery.state}", delivery.id)


def _put_off(tx: Tx, delivery: Delivery, outcome: Outcome) -> None:
    """A receiver that is down or asks for a pause is spared the others that are due, too."""
    asked = min(outcome.retry_after or 0, RETRY_SECONDS[-1])
    delivery.due_at = now() + timedelta(seconds=max(asked, RETRY_SECONDS[delivery.attempts - 1]))
    if outcome.status == GONE:
        pause(tx, tx.db.get_one(Webhook, delivery.webhook_id), "The receiver answered 410 Gone.")
    elif outcome.status in (None, 429, 502, 503, 504):
        waiting = (col(Delivery.webhook_id) == delivery.webhook_id, col(Delivery.due_at) <= now())
        tx.db.exec(update(Delivery).where(*waiting).values(due_at=delivery.due_at))
