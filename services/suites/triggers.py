"""When suites run by themselves."""

from sqlmodel import col, select

from models.agents import Environment
from models.columns import now
from models.suites import Suite, Trigger
from services.agents.promotions import GuardsAsked
from services.agents.versions import Published
from services.knowledge.changes import MaterialChanged
from services.suites.effects import environments_reading, suites_on
from services.suites.queries import every_suite
from services.suites.queueing import queue
from services.work.store import Store
from services.work.transaction import Tx


def before_promotion(tx: Tx, asked: GuardsAsked) -> None:
    for suite in asked.suites:
        queue(tx, suite, asked.version, Trigger.PROMOTION)


def on_publish(tx: Tx, published: Published) -> None:
    for suite in every_suite(tx, published.agent.id):
        if suite.settings.on_publish:
            queue(tx, suite, published.version.number, Trigger.PUBLISH)


def on_change(tx: Tx, change: MaterialChanged) -> None:
    for suite in suites_on(tx, environments_reading(tx, change.resource)):
        if suite.settings.on_change:
            _queue_served(tx, suite, Trigger.CHANGE)


async def on_schedule(store: Store) -> None:
    for suite in await store.read(None, _due):
        await store.write(suite.organisation_id, _fire, suite.id)


def _due(tx: Tx) -> list[Suite]:
    return list(tx.db.exec(select(Suite).where(col(Suite.due_at) <= now())))


def _fire(tx: Tx, suite_id: str) -> None:
    """Of several workers the first moves `due_at` on. Times that were missed make one run."""
    suite = tx.db.get(Suite, suite_id)
    if suite and suite.due_at and suite.due_at <= now():
        suite.due_at = suite.settings.next_due(now())
        _queue_served(tx, suite, Trigger.SCHEDULE)


def _queue_served(tx: Tx, suite: Suite, trigger: Trigger) -> None:
    if version := tx.db.get_one(Environment, suite.environment_id).version:
        queue(tx, suite, version, trigger)
