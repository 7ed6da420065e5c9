"""Recording and rating runs."""

import asyncio

import strawberry
from strawberry import ID

from rules.conversation import RunBatch, Thumb
from rules.files.runs import read_runs
from schema.context import Info
from schema.files import FileInput
from schema.payloads import mutation
from schema.run_inputs import RunInput, stated
from schema.runs import RecordedRuns, RunPayload, RunsPayload
from schema.views import find_node
from services.runs.ratings import rate_run
from services.runs.recording import record_runs
from services.traces.importing import import_runs


@strawberry.type
class Mutations:
    @mutation("Record the runs of a file, all or none. Runs that are already there are skipped.")
    async def runs_import(self, info: Info, agent: ID, file: FileInput) -> RunsPayload:
        loaded = await asyncio.to_thread(read_runs, file.content(), file.name)
        recorded = await info.context.write(import_runs, agent, loaded)
        return RunsPayload(recorded=RecordedRuns.of(recorded))

    @mutation("Record up to 10,000 runs of an app, all or none. Sending them again is harmless.")
    async def runs_record(self, info: Info, agent: ID, runs: list[RunInput]) -> RunsPayload:
        batch = await asyncio.to_thread(lambda: RunBatch.parse({"runs": stated(runs)}))
        recorded = await info.context.write(record_runs, agent, batch.runs)
        return RunsPayload(recorded=RecordedRuns.of(recorded))

    @mutation("Rate a run, by Redraft's id, the app's or a trace id. `user` names the rater.")
    async def run_rate(
        self,
        info: Info,
        agent: ID,
        run: ID,
        thumb: Thumb,
        comment: str | None = None,
        user: str | None = None,
    ) -> RunPayload:
        rated = await info.context.write(rate_run, agent, run, thumb, comment, user)
        return RunPayload(run=await find_node(info, rated.id))
