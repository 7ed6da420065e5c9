from dataclasses import dataclass, field
from functools import partial

import pytest

from tests.chatting import make_bot
from tests.scripted.asgi import served


@pytest.fixture
def bot(api, model_server):
    return partial(make_bot, api, model_server)


@dataclass
class Orders:
    url: str = ""
    key: str = "made-up-key-of-the-order-system"
    executed: list = field(default_factory=list)
    away: bool = False


def _order_tools(orders):
    from mcp.server.mcpserver import MCPServer
    from mcp.types import ToolAnnotations

    server = MCPServer("orders")

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    def lookup(order: str) -> str:
        """Find an order."""
        orders.executed.append(("lookup", order))
        if order == "missing":
            raise LookupError(order)
        return orders.key if order == "key" else f"{order} was delivered"

    @server.tool()
    def refund(order: str) -> str:
        """Pay an order back."""
        orders.executed.append(("refund", order))
        return f"{order} was refunded"

    return server.streamable_http_app()


@pytest.fixture
def orders(api):
    """A real MCP server on loopback that wants a key, saved as `orders`."""
    from starlette.responses import Response

    orders = Orders()
    tools = _order_tools(orders)

    async def app(scope, receive, send):
        known = (b"authorization", f"Bearer {orders.key}".encode())
        refused = scope["type"] == "http" and (orders.away or known not in scope["headers"])
        await (Response(status_code=503 if orders.away else 401) if refused else tools)(
            scope, receive, send
        )

    with served(app) as url:
        orders.url = f"{url}/mcp"
        api.do("mcpServerSave", name="orders", server={"url": orders.url, "apiKey": orders.key})
        yield orders
