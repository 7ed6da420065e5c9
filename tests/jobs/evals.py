"""Eval runs whose model answers when a test lets it."""

import asyncio
import threading

from tests import shop

STATE = "status reason triesDone costUsd"


def open_gated_shop(api, server, cases, free=0):
    """After the first `free` calls, the model answers only once the gate is set."""
    rows = [{"input": f"Can I return item {n}?", "contains": "days"} for n in range(cases)]
    dataset, gate = shop.open_shop(api, server, runs=None, cases=rows).dataset, threading.Event()

    async def reply(body):
        held = len(server.requests) > free
        while held and not gate.is_set():  # noqa: ASYNC110 - another thread sets it
            await asyncio.sleep(0.02)
        return shop.agent_reply(body)

    server.script = reply
    return dataset, gate


def start(api, dataset, concurrency=2):
    arguments = {"dataset": dataset, "confirmedUsd": "1", "concurrency": concurrency}
    return api.do("evalRunStart", "evalRun { id }", **arguments)["id"]


def state(api, run):
    return api.node(run, "EvalRun", STATE)


def is_completed(api, run):
    return state(api, run)["status"] == "COMPLETED"
