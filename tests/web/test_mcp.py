import asyncio
import json

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from rules.permissions import Role
from services.access.keys import create_program_key
from tests import shop
from tests.web.serving import serving
from web.mcp import TOOLS


def as_role(api, url, role, use):
    with api.store.writing(api.caller) as tx:
        _, key = create_program_key(tx, role, role)

    async def connected():
        async with (
            httpx2.AsyncClient(headers={"authorization": f"Bearer {key}"}) as http,
            Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
        ):
            return await use(client)

    return asyncio.run(connected())


def test_a_coding_agent_reads_evidence_and_proposes_with_its_keys_rights(api, model_server):
    opened = shop.open_shop(api, model_server)
    api.do("evalRunStart", dataset=opened.dataset, confirmedUsd="5")
    api.work()

    async def propose(client):
        evidence = await client.call_tool("read_evidence", {"agent": "shop"})
        if evidence.is_error:
            return evidence.content[0].text, None, None
        quote = {
            "run": json.loads(evidence.content[0].text)["answers"][0]["run"],
            "text": shop.COMMENT,
        }
        change = {
            "agent": "shop",
            "passage": shop.STALE,
            "replacement": shop.CURRENT,
            "rationale": "Stale.",
            "quotes": [quote],
        }
        made = await client.call_tool("propose_change", change)
        return evidence.content[0].text, made.content[0].text, (await client.list_tools()).tools

    with serving(api) as live:
        url = f"http://127.0.0.1:{live.port}"
        evidence, made, tools = as_role(api, url, Role.BUILDER, propose)
        refused, _, _ = as_role(api, url, Role.VIEWER, propose)
        anonymous = httpx2.post(f"{url}/mcp", json={})

    assert "When must I" in evidence and "How long to" not in evidence
    assert api.node(json.loads(made)["id"], "Suggestion", "state quotes { text }") == {
        "state": "WAITING",
        "quotes": [{"text": shop.COMMENT}],
    }
    assert {tool.name for tool in tools if not tool.annotations.read_only_hint} == {
        "propose_change",
        "propose_setting",
    }
    assert ("runs:view" in refused, anonymous.status_code) == (True, 401)


def test_a_proposal_is_not_measured_on_evidence_that_it_did_not_quote(api, model_server):
    asked = shop.CONVERSATIONS[0]["input"]
    twin = {"id": "twin", "input": asked, "contains": "30 days", "split": "held_out"}
    opened = shop.open_shop(api, model_server, cases=[*shop.CASES, twin])
    change = {"agent": "shop", "passage": shop.STALE, "replacement": shop.CURRENT}
    with api.store.writing(api.caller) as tx:
        TOOLS["propose_change"].call(tx, change | {"rationale": "Stale."})

    run = api.do("suggestionsCheck", "evalRun { id }", agent=opened.agent, confirmedUsd="9")["id"]

    results = api.node(run, "EvalRun", "results { nodes { exclusion case { key } } }")["results"]
    assert {"exclusion": "COPIES_EVIDENCE", "case": {"key": "twin"}} in results["nodes"]
