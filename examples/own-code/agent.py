"""A made-up bike shop's agent: two tools, and a loop over any OpenAI-compatible server."""

import json
import os
import urllib.request

REPAIRS = {"R-1": "ready for pickup", "R-2": "waiting for a part"}


def repair_status(ticket):
    return REPAIRS.get(ticket, "unknown ticket")


def cancel_repair(ticket):
    if ticket in REPAIRS:
        REPAIRS[ticket] = "cancelled"
    return repair_status(ticket)


TOOLS = {"repair_status": repair_status, "cancel_repair": cancel_repair}


def call_tool(name, arguments):
    return {"name": name, "arguments": arguments, "result": TOOLS[name](**arguments)}


def answer(spec, question, history=(), call_tool=call_tool):
    """The answer's text, and the tool calls behind it."""
    system = "\n\n".join([spec["instructions"], *(file["body"] for file in spec["context_files"])])
    messages = [{"role": "system", "content": system}, *history]
    messages.append({"role": "user", "content": question})
    own_names = {tool["shown_name"]: tool["name"] for tool in spec["tools"]}
    calls = []
    for _ in range(spec["max_steps"]):
        messages.append(message := _complete(spec, messages))
        if not message.get("tool_calls"):
            return message["content"], calls
        for asked in message["tool_calls"]:
            function = asked["function"]
            calls.append(call_tool(own_names[function["name"]], json.loads(function["arguments"])))
            result = calls[-1]["result"]
            messages.append({"role": "tool", "tool_call_id": asked["id"], "content": result})
    raise RuntimeError("The agent reached its step limit.")


def _complete(spec, messages):
    tools = [
        {
            "type": "function",
            "function": {
                "name": tool["shown_name"],
                "description": tool["description"],
                "parameters": tool["parameters"],
            },
        }
        for tool in spec["tools"]
    ]
    request = urllib.request.Request(
        os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1") + "/chat/completions",
        json.dumps(
            {"model": spec["provider_model"], "messages": messages, "tools": tools}
        ).encode(),
        {
            "content-type": "application/json",
            "authorization": f"Bearer {os.environ.get('OPENAI_API_KEY', '')}",
        },
    )
    with urllib.request.urlopen(request, timeout=spec["model_settings"]["timeout"]) as response:
        return json.load(response)["choices"][0]["message"]
