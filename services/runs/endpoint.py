"""Has an agent in the user's own code answer, and takes its word for what it did."""

import asyncio
import contextlib
import time
from typing import Any

from pydantic import ValidationError

from llm import endpoints
from llm.endpoints import EndpointAddress, NoReply, NotSent, Response
from llm.messages import Failure, ProviderError
from models.columns import new_id
from rules.conversation import CallOutcome, Report, RunStatus
from rules.money import to_nanos
from rules.values import Text, explain
from services.runs.answering import Answering, Isolation
from services.runs.material import for_app
from services.runs.reported import book_reported
from services.runs.transcript import Answered, Transcript
from services.spending import gateway
from services.work.execution import Halt

ATTEMPTS = 4
_BUSY = (429, 502, 503, 504)


class EndpointReply(Report):
    output: Text = ""


def why_unusable(address: EndpointAddress, isolated: bool) -> str | None:
    if not address.secret:
        return f"The endpoint '{address.name}' has no secret to sign requests with."
    if isolated and not address.honours_isolation:
        return (
            f"Evals would run the real tools behind the endpoint '{address.name}'. Make the app "
            "block writing tools and replay the recording, then set honours_isolation."
        )
    return None


async def ask_endpoint(run: Answering, address: EndpointAddress) -> None:
    """A crash of the app fails the run. An app that is busy or away is a `ProviderError`."""
    transcript = run.transcript
    if why := why_unusable(address, isolated=not run.live):
        raise Halt(why)
    if transcript.handed_over:
        raise Halt("The run was interrupted after the app had been asked, and is not repeated.")
    transcript.handed_over = True
    await run.save()
    response = await _post_until_taken(run, address)
    if response.status == 500:
        transcript.end(RunStatus.FAILED, error="The app crashed (HTTP 500).")
        return
    reply = _reply_of(address, response)
    _take(transcript, reply)
    if transcript.cost:
        account, costs = run.gateway.meter.account, [Answered.of(transcript).columns()]
        await run.prepared.store.write(account.organisation_id, book_reported, account, costs)
    if not run.live:
        _require_isolation_kept(run, address, reply)


def _request(run: Answering) -> dict[str, Any]:
    prepared, question = run.prepared, run.question
    recording = run.mode.recording if isinstance(run.mode, Isolation) else ()
    return {
        "eval": run.live is None,
        "input": question.input,
        "history": [message.model_dump() for message in question.history],
        "variables": question.variables,
        "user": run.live and run.live.user,
        "spec": for_app(prepared.spec, prepared.material, prepared.model.connection.model),
        "recording": [
            call.model_dump(include={"name", "arguments", "result"})
            for call in recording
            if call.result is not None and call.outcome is not CallOutcome.UNRECORDED
        ],
    }


async def _post_until_taken(run: Answering, address: EndpointAddress) -> Response:
    """Outside an eval, only a request that the app certainly did not act on is sent again."""
    request_id, document, work = new_id("req"), _request(run), run.gateway.meter.work
    attempt = 0
    while True:
        attempt, began, wait = attempt + 1, time.monotonic(), None
        try:
            async with work.paid_call() if work else contextlib.nullcontext():
                response = await endpoints.post(address, request_id, document)
        except NotSent as error:
            if attempt == ATTEMPTS:
                raise Halt(f"The endpoint '{address.name}' cannot be reached. {error}") from None
        except NoReply as error:
            raise ProviderError(Failure.UNKNOWN_OUTCOME, _said(address, str(error))) from None
        else:
            if attempt == ATTEMPTS or response.status not in ((429,) if run.live else _BUSY):
                run.transcript.latency_ms = round((time.monotonic() - began) * 1000)
                return response
            wait = response.retry_after
        await asyncio.sleep(min(wait or gateway.FIRST_WAIT * 2**attempt, gateway.LONGEST_WAIT))


def _reply_of(address: EndpointAddress, response: Response) -> EndpointReply:
    status = response.status
    if status in (401, 403, 404, 405) or 300 <= status < 400:
        raise Halt(_said(address, f"It answered HTTP {status}: check its address and secret."))
    if status != 200:
        raise ProviderError(Failure.UNAVAILABLE, _said(address, f"It answered HTTP {status}."))
    try:
        reply = EndpointReply.model_validate_json(response.body)
    except ValidationError as error:
        problem = explain(error)[:300]
    else:
        if "output" in reply.model_fields_set or reply.error:
            return reply
        problem = "output: missing"
    raise ProviderError(Failure.REJECTED, _said(address, f"Its reply does not fit: {problem}."))


def _take(transcript: Transcript, reply: EndpointReply) -> None:
    transcript.end(
        RunStatus.FAILED if reply.error else RunStatus.COMPLETED, reply.output, reply.error
    )
    transcript.reported_calls, transcript.passages = reply.tool_calls, list(reply.passages)
    transcript.skills, transcript.context_files = list(reply.skills), list(reply.context_files)
    transcript.input_tokens, transcript.output_tokens = reply.input_tokens, reply.output_tokens
    transcript.cost = to_nanos(reply.cost_usd) if reply.cost_usd else 0


def _require_isolation_kept(run: Answering, address: EndpointAddress, reply: EndpointReply) -> None:
    """An app that admits to writing in an eval is not asked the remaining cases."""
    writing = {tool.name for tool in run.prepared.spec.tools if tool.writes}
    for call in reply.tool_calls:
        stated = "outcome" in call.model_fields_set
        if call.name in writing and stated and call.outcome is CallOutcome.EXECUTED:
            raise Halt(f"The endpoint '{address.name}' executed '{call.name}' during an eval.")


def _said(address: EndpointAddress, problem: str) -> str:
    return f"The endpoint '{address.name}' gave no answer. {problem}"
