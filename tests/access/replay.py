"""Subscriptions over a real WebSocket, from the start of the event log."""

import json
from collections import defaultdict

from tests.access.calls import Answer
from tests.web.sockets import connected

QUIET_SECONDS = 0.5


def replay(live, actor, calls, patience=QUIET_SECONDS):
    """What each subscription delivers until the socket is quiet. `patience` is for the first."""
    payloads, ended = defaultdict(list), 0
    with connected(live, actor.key) as socket:
        for number, call in enumerate(calls):
            socket.subscribe(call.document, name=str(number), **json.loads(call.variables))
        while ended < len(calls) and (
            message := _next(socket, QUIET_SECONDS if payloads else patience)
        ):
            ended += message["type"] in ("error", "complete")
            if payload := message.get("payload"):
                whole = {"errors": payload} if message["type"] == "error" else payload
                payloads[message["id"]].append(whole)
    return {call: _answer(payloads[str(number)]) for number, call in enumerate(calls)}


def _next(socket, seconds):
    try:
        return json.loads(socket.raw.recv(timeout=seconds))
    except TimeoutError:
        return None


def _answer(payloads):
    errors = [error for payload in payloads for error in payload.get("errors", ())]
    coded = [(error["extensions"]["code"], error["message"]) for error in errors]
    refusals = [each for each in coded if each[0] in ("NOT_FOUND", "FORBIDDEN", "INVALID")]
    crashes = [str(each) for each in coded if each not in refusals]
    return Answer([each["data"] for each in payloads if each.get("data")], refusals, crashes)
