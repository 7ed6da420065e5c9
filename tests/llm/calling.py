"""Short ways to make a call against the scripted server."""

import asyncio

import pytest

from llm.call import call, close_clients
from llm.messages import Connection, ProviderError, Request, ToolDefinition, Turn
from rules.spec import ModelSettings

KEY = "made-up-key-123"
SCHEMA = {
    "type": "object",
    "properties": {"city": {"type": "string"}},
    "required": ["city"],
    "additionalProperties": False,
}
WEATHER = ToolDefinition("weather", "Today's weather.", SCHEMA)


def connection(server, provider="openai", model="small", key=KEY):
    return Connection(provider, model, server.url, key, private_network=True)


def request(*later_turns, schema=None, tools=(), **settings):
    turns = (Turn("user", "Hello?"), *later_turns)
    return Request("Be brief.", turns, ModelSettings(**settings), schema, tools)


def run(coroutine):
    async def closing():
        try:
            return await coroutine
        finally:
            await close_clients()

    return asyncio.run(closing())


def ask(connection, asked=None, on_text=None):
    return run(call(connection, asked or request(), on_text))


def failure(connection, asked=None, on_text=None):
    with pytest.raises(ProviderError) as raised:
        ask(connection, asked, on_text)
    return raised.value
