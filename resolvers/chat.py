"""Running agents, and deciding on their calls."""

import strawberry
from strawberry import ID

from models.chats import ApprovalState
from rules.capabilities import CAPABILITIES
from schema.capabilities import CapabilityKind
from schema.chat import Approval, ApprovalPayload, ChatInput, ToolResultInput
from schema.connections import Connection, connect
from schema.context import Info
from schema.payloads import mutation
from schema.run_inputs import stated
from schema.runs import Run, RunPayload
from schema.views import resolved
from services.runs import approvals
from services.runs.chat import Chat, cancel_chat, start_chat, submit_results


@strawberry.type
class Queries:
    @resolved("Calls that need approval, in runs that the caller may read. Newest first.")
    async def approvals(
        self,
        info: Info,
        first: int | None = None,
        after: str | None = None,
        state: ApprovalState | None = ApprovalState.WAITING,
        agent: ID | None = None,
    ) -> Connection[Approval]:
        return await connect(
            info, Approval.of, lambda tx: approvals.list_approvals(tx, state, agent), first, after
        )

    @resolved("The capabilities that a spec can have.")
    def capability_kinds(self) -> list[CapabilityKind]:
        return [
            CapabilityKind(
                name=name,
                writing_tools=list(kind.writing_tools),
                quality_settings=list(kind.quality_settings),
            )
            for name, kind in CAPABILITIES.items()
        ]


@strawberry.type
class Mutations:
    @mutation("Start a run. It is answered in the background: follow it with `runChanged`.")
    async def agent_run(self, info: Info, agent: ID, chat: ChatInput) -> RunPayload:
        run = await info.context.write(start_chat, agent, Chat.parse(stated(chat)))
        return RunPayload(run=Run.of(run))

    @mutation("Answer the `requestedCalls` of one's own run. With the last result it goes on.")
    async def run_tool_results_submit(
        self, info: Info, id: ID, results: list[ToolResultInput]
    ) -> RunPayload:
        by_call = {str(each.call): each.result for each in results}
        return RunPayload(run=Run.of(await info.context.write(submit_results, id, by_call)))

    @mutation("Stop a run that has not ended. A tool call under way may still take effect.")
    async def run_cancel(self, info: Info, id: ID) -> RunPayload:
        return RunPayload(run=Run.of(await info.context.write(cancel_chat, id)))

    @mutation("Allow or deny a call, and let its run go on. Needs `approvals:decide`.")
    async def approval_decide(
        self, info: Info, id: ID, approve: bool, note: str | None = None
    ) -> ApprovalPayload:
        decided = await info.context.write(approvals.decide, id, approve, note)
        return ApprovalPayload(approval=Approval.of(decided))
