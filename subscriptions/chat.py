"""A run, as it is being answered."""

from collections.abc import AsyncIterator

import strawberry
from strawberry import ID

from models.work import Event
from schema.context import Info
from schema.events import Change
from schema.runs import Run
from schema.views import require_node, resolved
from services.work.events import latest_sequence
from subscriptions.feeds import Feed, existing, subscription


@strawberry.type(description="A step of a run: more text, a tool call, or another status.")
class RunEvent(Change):
    @resolved("The run as it is now.")
    async def run(self, info: Info) -> Run:
        run: Run = await require_node(info, self.row.topic)
        return run


@strawberry.type
class Subscriptions:
    @subscription(RunEvent, "A run's text and tool calls. Without `after`, its state comes first.")
    async def run_changed(
        self, info: Info, id: ID, after: str | None = None
    ) -> AsyncIterator[RunEvent | Feed]:
        # The cursor is read before the run, so that no change falls between the two.
        latest = await info.context.read(latest_sequence)
        run_id = await existing(info, Run, id)
        if after is None:
            here = info.context.caller.organisation_id
            yield RunEvent.of(
                Event(sequence=latest, organisation_id=here, topic=run_id, kind="run.current")
            )
        yield Feed(RunEvent, run_id, after or str(latest))
