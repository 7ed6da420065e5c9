"""An MCP server with the caller's rights, so that a coding agent can read evidence and propose."""

import asyncio
import importlib
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from rules.errors import Refusal, not_found
from rules.permissions import Caller
from schema.errors import Rejection, shown
from services.architect.proposing import PROPOSING
from services.architect.reading import READING
from services.work.store import Store
from web.auth import authenticate

TOOLS = {tool.name: tool for tool in (*READING, *PROPOSING)}
INSTRUCTIONS = (
    "Redraft improves LLM agents from evidence. Read an agent and its evidence, then propose the "
    "smallest change with quotes from that evidence. A person decides on every proposal."
)


class _Endpoint:
    """Stateless, so that each request is authenticated and any server can answer it."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        try:
            caller = await authenticate(request)
            if caller is None:
                raise Rejection("UNAUTHENTICATED", "Send an API key as a bearer token.", 401)
            request.app.state.quotas.count_request(caller)
        except (Refusal, Rejection) as error:
            status = error.status if isinstance(error, Rejection) else 403
            headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
            await JSONResponse({"errors": shown([error])}, status or 400, headers)(
                scope, receive, send
            )
            return
        # The SDK takes most of a second to import, which the event loop must not wait for.
        sdk = await asyncio.to_thread(importlib.import_module, "mcp.server.streamable_http_manager")
        manager = sdk.StreamableHTTPSessionManager(
            _server(request.app.state.store, caller), json_response=True, stateless=True
        )
        async with manager.run():
            await manager.handle_request(scope, receive, send)


def _server(store: Store, caller: Caller) -> Any:
    from mcp import types
    from mcp.server import Server

    async def list_tools(*_: object) -> types.ListToolsResult:
        hints = {
            name: types.ToolAnnotations(read_only_hint=tool in READING, destructive_hint=False)
            for name, tool in TOOLS.items()
        }
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=n,
                    description=t.description,
                    input_schema=t.parameters,
                    annotations=hints[n],
                )
                for n, t in TOOLS.items()
            ]
        )

    async def call_tool(_: object, asked: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            text, failed = await _call(store, caller, asked.name, asked.arguments or {}), False
        except Exception as error:
            text, failed = shown([error])[0]["message"], True
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    return Server(
        "redraft", instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
    )


async def _call(store: Store, caller: Caller, name: str, arguments: dict[str, Any]) -> str:
    if name not in TOOLS:
        raise not_found("The tool")
    run = store.read if TOOLS[name] in READING else store.write
    return await run(caller, TOOLS[name].call, arguments)


ROUTES = [Route("/mcp", _Endpoint(), methods=["POST"])]
