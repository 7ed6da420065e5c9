"""The limits on what other servers send, each just below its size and far above."""

import json

import pytest

from llm import outbound
from tests.chatting import calling, make_bot, results_of
from tests.limits.page import stated
from tests.scripted.asgi import served
from tests.scripted.server import Raw

pytestmark = pytest.mark.faults


def mcp_server(tools=1):
    from mcp.server.mcpserver import MCPServer

    def write(size: int) -> str:
        return "x" * size

    server = MCPServer("made-up")
    for number in range(tools):
        server.add_tool(write, f"write{number}", structured_output=False)
    return served(server.streamable_http_app(json_response=True))


def sending(sizes, opening=b"", kind=b"text/plain"):
    """A server that pads `opening` with spaces to the last of `sizes`."""

    async def app(scope, receive, send):
        if scope["type"] != "http":
            return
        headers = [(b"content-type", kind)]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        await send({"type": "http.response.body", "body": opening, "more_body": True})
        for left in range(sizes[-1] - len(opening), 0, -(2**20)):
            body = b" " * min(left, 2**20)
            await send({"type": "http.response.body", "body": body, "more_body": True})
        await send({"type": "http.response.body"})

    return served(app)


def test_an_mcp_server_lists_only_so_many_tools(api):
    most, said = stated("Tools that an MCP"), []
    for tools in (most, most + 1):
        with mcp_server(tools) as url:
            api.do("mcpServerSave", name="many", server={"url": f"{url}/mcp"})
            said.append(api.attempt("mcpServerInspect", name="many")["userErrors"])

    assert said[0] == []
    assert f"{most:,} tools" in said[1][0]["message"]


def test_an_mcp_reply_is_read_up_to_its_limit_and_shortened_for_the_model(api, model_server):
    most, kept = stated("Reply of an MCP"), stated("A tool's result")
    with mcp_server() as url:
        api.do("mcpServerSave", name="big", server={"url": f"{url}/mcp", "timeout": 20})
        bot = make_bot(api, model_server, mcpServers=[{"name": "big", "approval": "NEVER"}])
        results = []
        for size in (kept, most - 1000, 4 * most):
            model_server.script = calling(("write0", {"size": size}))
            bot.ask()
            results += results_of(model_server.requests[-1])

    assert results[0] == "x" * kept
    assert results[1].count("x") == kept
    assert f"{most:,} bytes" in results[2]


def test_a_page_is_read_up_to_its_limit(api, model_server, monkeypatch):
    most, sizes, guarded = stated("Fetched page"), [], outbound._Transport
    monkeypatch.setattr(outbound, "_Transport", lambda _, size: guarded(True, size))
    fetching = {"pageFetch": {"allowedDomains": ["localhost"]}}
    bot, results = make_bot(api, model_server, capabilities=fetching), []
    with sending(sizes, b"Open daily") as url:
        model_server.script = calling(
            ("fetch_page", {"url": url.replace("127.0.0.1", "localhost")})
        )
        for size in (most, 20 * most):
            sizes.append(size)
            bot.ask()
            results += results_of(model_server.requests[-1])

    assert results[0].startswith("Open daily")
    assert f"{most:,} bytes" in results[1]


def test_a_providers_reply_is_read_up_to_its_limit(api, model_server):
    most, sizes, runs = stated("Reply of a model"), [], []
    reply = json.dumps({"choices": [{"delta": {"content": "Hi"}, "finish_reason": "stop"}]})
    bot = make_bot(api, model_server)
    with sending(sizes, f"data: {reply}\n\n".encode(), b"text/event-stream") as url:
        profile = {"provider": "openai", "model": "m", "inputPrice": 0, "outputPrice": 0}
        api.do("modelProfileSave", name="main", profile=profile | {"baseUrl": url})
        for size in (most, 4 * most):
            sizes.append(size)
            runs.append(bot.ask())

    assert runs[0]["output"] == "Hi"
    assert f"{most:,} bytes" in runs[1]["error"]


def test_an_endpoints_reply_is_read_up_to_its_limit(api, model_server):
    endpoint = {"url": model_server.url, "secret": "a-made-up-signing-secret"}
    api.do("endpointSave", name="app", endpoint=endpoint)
    bot, most = make_bot(api, model_server, endpoint="app"), stated("Reply of an agent's")

    statuses = []
    for size in (most - 100, 4 * most):
        model_server.script = lambda _, size=size: Raw(json.dumps({"output": "Hi"}).ljust(size))
        statuses.append(bot.ask()["status"])

    assert statuses == ["COMPLETED", "FAILED"]
