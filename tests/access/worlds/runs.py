"""An agent with every kind of tool, one run that waits for a person and one for its app."""

from sqlmodel import select

from models.columns import now
from models.connections import McpServer
from models.knowledge import ContextFile
from rules.connections import McpTool
from services.knowledge.bodies import create_body
from tests.chatting import Bot, calling

NEEDS = ["shop"]
OPEN = {"capabilityKinds", "architectAnswerLimitUsd"}

CAPABILITIES = {
    name: {} for name in ("knowledgeSearch", "compaction", "guardrails", "specialists", "memory")
} | {"pageFetch": {"allowedDomains": ["shop.example"]}}


def seed(side):
    if side.shared:
        _add_connections(side)
    bot, script = _add_agent(side), side.server.script
    side.server.script = calling(("remember", {"note": side.talk("Likes tea")}))
    parked = bot.ask(side.talk("Note this"))
    side.server.script = calling(("pay", {"to": side.talk("Ann")}))
    waiting = bot.ask(side.talk("Pay Ann"))
    side.server.script = script
    passages = [{"document": side.talk("faq"), "text": side.talk("30 days")}]
    history = [{"role": "user", "content": side.talk("Hello")}]
    run = {"input": side.talk("Returns?"), "passages": passages, "history": history}
    side.api.do("runsRecord", agent=bot.id, runs=[run])
    side.example("node", id=waiting["id"])
    side.example("runCancel", id=parked["id"])
    side.example("approvalDecide", id=parked["approvals"][0]["id"], approve=True)
    results = [{"call": waiting["requestedCalls"][0]["id"], "result": "Paid"}]
    side.example("runToolResultsSubmit", id=waiting["id"], results=results)


def _add_connections(side):
    address = {"url": side.server.url}
    side.api.do("mcpServerSave", name="orders", server=address | {"apiKey": side.secret("-mcp")})
    secret = side.secret("-for-signing-requests")
    side.api.do("endpointSave", name="app", endpoint=address | {"secret": secret})
    side.example("mcpServerInspect", name="orders")
    side.example("mcpServerDelete", name="orders")
    side.example("endpointDelete", name="app")
    with side.api.store.writing(side.api.caller) as tx:
        server = tx.db.exec(select(McpServer)).one()
        server.tools, server.inspected_at = (McpTool(name="lookup"),), now()


def _add_agent(side):
    with side.api.store.writing(side.api.caller) as tx:
        create_body(tx, ContextFile, side.name("voice"), "", side.text("Be warm."))
    spec = {
        "model": "main",
        "tools": [{"name": "pay", "description": side.text("Pays.")}],
        "toolOverrides": [{"tool": "forget", "description": side.text("Forgets.")}],
        "capabilities": CAPABILITIES,
        "approvals": ["remember"],
        "specialists": [{"name": side.name("shop")}],
        "contextFiles": [side.name("voice")],
        "mcpServers": [{"name": "orders"}],
    }
    agent = side.api.do("agentCreate", "agent { id }", name=side.name("clerk"), spec=spec)["id"]
    side.api.do("agentPublish", id=agent)
    return Bot(side.api, agent)
