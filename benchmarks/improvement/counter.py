"""Every model call passes through here, where its tokens are counted."""

import asyncio
import json
import sqlite3
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import aiohttp
from aiohttp import web

from rules.values import digest

Json = dict[str, Any]

_DONE = {
    "choices": [{"message": {"role": "assistant", "content": "Done."}, "finish_reason": "stop"}],
    "usage": {"prompt_tokens": 0, "completion_tokens": 0},
}


@dataclass
class Upstream:
    """An OpenAI-compatible server, and a record that spares it a call that it has had before."""

    http: aiohttp.ClientSession
    addresses: dict[str, str]
    """By model."""
    record: sqlite3.Connection
    _asking: dict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))

    async def complete(self, body: Json) -> Json:
        body = {name: value for name, value in body.items() if name != "stream"}
        request = json.dumps(body, sort_keys=True)
        key = digest(request)
        async with self._asking[key]:
            query = "SELECT reply FROM calls WHERE key = ?"
            if row := self.record.execute(query, (key,)).fetchone():
                return json.loads(row[0])
            reply = await self._post(body)
            self.record.execute(
                "INSERT OR IGNORE INTO calls VALUES (?, ?, ?)", (key, request, reply)
            )
            return json.loads(reply)

    async def _post(self, body: Json) -> str:
        url = f"{self.addresses[body['model']]}/chat/completions"
        if ".openai.com/" in url or ".azure.com/" in url:
            body["max_completion_tokens"] = body.pop("max_tokens")
        async with self.http.post(url, json=body) as response:
            if not response.ok:
                raise RuntimeError(f"The model answered {response.status}: {await response.text()}")
            return await response.text()


@asynccontextmanager
async def upstream(addresses: dict[str, str], key: str, record: Path) -> AsyncIterator[Upstream]:
    database = sqlite3.connect(record, isolation_level=None, timeout=60)
    database.execute("CREATE TABLE IF NOT EXISTS calls (key PRIMARY KEY, request, reply)")
    headers, patience = {"Authorization": f"Bearer {key}"}, aiohttp.ClientTimeout(total=None)
    async with aiohttp.ClientSession(headers=headers, timeout=patience) as http:
        yield Upstream(http, addresses, database)
    database.close()


class Counter:
    """One contestant's calls, one at a time. A recorded reply counts like a new one."""

    def __init__(self, models: Upstream) -> None:
        self.tokens = 0
        self._models, self._turn = models, asyncio.Lock()

    async def complete(self, body: Json) -> Json:
        """The tools are not real, so an agent's run ends, free, once it has chosen one."""
        if body["messages"][-1]["role"] == "tool":
            return _DONE
        async with self._turn:
            reply = await self._models.complete(body)
        self.tokens += reply["usage"]["prompt_tokens"] + reply["usage"]["completion_tokens"]
        return reply

    @asynccontextmanager
    async def served(self) -> AsyncIterator[str]:
        """The address at which another process makes its calls."""

        async def answer(request: web.BaseRequest) -> web.Response:
            return web.json_response(await self.complete(await request.json()))

        runner = web.ServerRunner(web.Server(answer))
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        try:
            yield f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        finally:
            await runner.cleanup()
