"""The fan-out benchmark's peer: Strawberry and broadcaster, used as their manuals show.

It keeps its agent in memory and checks no access, both of which are in its favour.
"""

import contextlib
import json
import socket
from collections.abc import AsyncGenerator, AsyncIterator

import strawberry
import uvicorn
from broadcaster import Broadcast
from starlette.applications import Starlette
from starlette.routing import Route, WebSocketRoute
from strawberry.asgi import GraphQL

broadcast = Broadcast("memory://")


@strawberry.type
class Draft:
    revision: int


@strawberry.type
class Agent:
    id: strawberry.ID
    name: str
    draft: Draft


@strawberry.type
class AgentEvent:
    cursor: str
    kind: str
    agent: Agent


@strawberry.type
class Query:
    cursor: str


@strawberry.type
class Mutation:
    @strawberry.mutation
    async def change(self, id: strawberry.ID, revision: int) -> bool:
        await broadcast.publish(id, json.dumps({"revision": revision + 1}))
        return True


@strawberry.type
class Subscription:
    @strawberry.subscription
    async def agent_changed(self, id: strawberry.ID) -> AsyncGenerator[AgentEvent]:
        async with broadcast.subscribe(id) as events:
            async for event in events:
                revision = json.loads(event.message)["revision"]
                agent = Agent(id=id, name="shop", draft=Draft(revision=revision))
                yield AgentEvent(cursor=str(revision), kind="draft.changed", agent=agent)


@contextlib.asynccontextmanager
async def lifespan(_: Starlette) -> AsyncIterator[None]:
    async with broadcast:
        yield


if __name__ == "__main__":
    graphql = GraphQL(strawberry.Schema(Query, Mutation, Subscription))
    routes = [Route("/graphql", graphql), WebSocketRoute("/graphql", graphql)]
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    app = Starlette(routes=routes, lifespan=lifespan)
    config = uvicorn.Config(app, log_level="error", ws_per_message_deflate=False)
    uvicorn.Server(config).run([listener])
