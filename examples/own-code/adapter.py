"""All that ties the app to Redraft. Copy it into your own project."""

import json
import os
import urllib.request

from standardwebhooks import Webhook

AGENT = "bike-shop"


def graphql(query, **variables):
    request = urllib.request.Request(
        os.environ.get("REDRAFT_URL", "http://127.0.0.1:8000") + "/graphql",
        json.dumps({"query": query, "variables": variables}).encode(),
        {
            "content-type": "application/json",
            "authorization": f"Bearer {os.environ['REDRAFT_KEY']}",
        },
    )
    with urllib.request.urlopen(request, timeout=30) as response:
        reply = json.load(response)
    (result,) = (reply.get("data") or {"": None}).values()
    if errors := reply.get("errors") or result.get("userErrors"):
        raise RuntimeError(errors[0]["message"])
    return result


def served():
    """The agent's id, and the spec that production serves."""
    query = "query($name: String!) { agent(name: $name) { id servedSpec { json } } }"
    agent = graphql(query, name=AGENT)
    return agent["id"], agent["servedSpec"]["json"]


def report(agent_id, run):
    mutation = """mutation($agent: ID!, $run: RunInput!) {
      runsRecord(agent: $agent, runs: [$run]) { userErrors { message } } }"""
    graphql(mutation, agent=agent_id, run=run)


def rate(agent_id, run_id, thumb, comment):
    mutation = """mutation($agent: ID!, $run: ID!, $thumb: Thumb!, $comment: String) {
      runRate(agent: $agent, run: $run, thumb: $thumb, comment: $comment) {
        userErrors { message } } }"""
    graphql(mutation, agent=agent_id, run=run_id, thumb=thumb, comment=comment)


def verified(body, headers):
    """The request as data. Raises `WebhookVerificationError` unless Redraft just signed it."""
    return Webhook(os.environ["BIKE_SHOP_SECRET"].encode()).verify(body, dict(headers))


def isolated(call_tool, request):
    """`call_tool` for an eval: it replays the recording, and runs only tools known to read."""
    reading = {tool["name"] for tool in request["spec"]["tools"] if not tool["writes"]}
    recording = list(request["recording"])

    def call(name, arguments):
        for recorded in recording:
            if (recorded["name"], recorded["arguments"]) == (name, arguments):
                recording.remove(recorded)
                return {**recorded, "outcome": "replayed"}
        if name in reading:
            return call_tool(name, arguments)
        result = "This is a test: the call was noted and not carried out."
        return {"name": name, "arguments": arguments, "result": result, "outcome": "unrecorded"}

    return call
