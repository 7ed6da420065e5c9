"""Turns new events into deliveries, and asks for a job wherever some are due."""

from datetime import timedelta

from sqlmodel import col, delete, exists, or_, select

from models.columns import first_id_at, new_id, now
from models.webhooks import Delivery, DeliveryState, Webhook
from models.work import Event, Job
from rules.errors import Refusal
from services.access.acting import acting_for
from services.webhooks.catalogue import require_sender
from services.work import outbox
from services.work.store import Store
from services.work.transaction import Tx

JOB = "webhook"
AT_ONCE = 2000
KEPT_FOR = timedelta(days=30)
NOUNS = {
    "agt": "agent",
    "set": "dataset",
    "evr": "eval_run",
    "ses": "session",
    "knb": "knowledge_base",
    "skl": "skill",
    "ctx": "context_file",
}


async def collect(store: Store) -> None:
    for organisation_id, webhook_id in await store.read(None, _with_news):
        await store.write(organisation_id, _collect, webhook_id)


def pause(tx: Tx, webhook: Webhook, why: str) -> None:
    webhook.paused_because = why
    tx.emit(webhook.organisation_id, "webhook.paused", webhook.id)


def _with_news(tx: Tx) -> list[tuple[str, str]]:
    happened = exists().where(
        col(Event.sequence) > Webhook.cursor, col(Event.organisation_id) == Webhook.organisation_id
    )
    due = exists().where(col(Delivery.webhook_id) == Webhook.id, col(Delivery.due_at) <= now())
    query = select(Webhook.organisation_id, Webhook.id).where(
        col(Webhook.paused_because).is_(None), or_(happened, due)
    )
    return list(tx.db.exec(query))


def _collect(tx: Tx, webhook_id: str) -> None:
    webhook = tx.db.get(Webhook, webhook_id)
    if webhook is None or webhook.paused_because:
        return
    try:
        with acting_for(tx, webhook.member_id, webhook.key_id) as theirs:
            require_sender(theirs)
            _add_deliveries(theirs, webhook)
            _ask_for_job(theirs, webhook)
    except Refusal:
        pause(tx, webhook, "Whoever set it up no longer has the rights for it.")


def _add_deliveries(tx: Tx, webhook: Webhook) -> None:
    query = select(Event).where(
        Event.sequence > webhook.cursor, Event.organisation_id == webhook.organisation_id
    )
    events = tx.db.exec(query.order_by(col(Event.sequence)).limit(AT_ONCE)).all()
    webhook.cursor = events[-1].sequence if events else webhook.cursor
    shared = {
        "organisation_id": webhook.organisation_id,
        "webhook_id": webhook.id,
        "created_at": now(),
        "due_at": now(),
    }
    wanted = (
        (event, kind) for event in events if (kind := _type_of(event)) and _takes(webhook, kind)
    )
    tx.insert(
        Delivery,
        (
            {"id": new_id("dlv"), "payload": _payload(event, kind), **shared}
            for event, kind in wanted
        ),
    )
    old = (
        col(Delivery.id) < first_id_at("dlv", now() - KEPT_FOR),
        col(Delivery.state) != DeliveryState.PENDING,
    )
    tx.db.exec(delete(Delivery).where(col(Delivery.webhook_id) == webhook.id, *old))


def _ask_for_job(tx: Tx, webhook: Webhook) -> None:
    due = select(Delivery.id).where(
        Delivery.webhook_id == webhook.id, col(Delivery.due_at) <= now()
    )
    asked = select(Job.id).where(Job.kind == JOB, Job.subject_id == webhook.id)
    if tx.db.exec(due.limit(1)).first() and not tx.db.exec(asked).first():
        outbox.enqueue(tx, JOB, webhook.id)


def _type_of(event: Event) -> str | None:
    """Progress is for subscriptions, and so is whatever concerns one member or one chat."""
    noun = NOUNS.get(event.topic.partition("_")[0])
    return f"{noun}.{event.kind}" if noun and not event.kind.endswith("progress") else None


def _takes(webhook: Webhook, kind: str) -> bool:
    return not webhook.types or any(f"{kind}.".startswith(f"{each}.") for each in webhook.types)


def _payload(event: Event, kind: str) -> dict[str, object]:
    about = {"id": event.topic, "subject_id": event.subject_id, "cursor": str(event.sequence)}
    return {"type": kind, "timestamp": event.created_at.isoformat(), "data": about}
