"""Made-up spans and evaluations in OTLP's JSON, and the runs that they lead to."""

import json

RUN = """input output status error history { role content } conversation user: endUser version
    inputTokens outputTokens costUsd toolCalls { name arguments result outcome }
    passages { document text } ratings { thumb comment }"""
TRACE = "ab" * 16


def typed(value):
    if isinstance(value, list):
        return {"arrayValue": {"values": [typed(item) for item in value]}}
    if isinstance(value, dict):
        return {"kvlistValue": {"values": pairs(value)}}
    return {{str: "stringValue", int: "intValue", float: "doubleValue"}[type(value)]: value}


def pairs(attributes):
    return [{"key": key, "value": typed(value)} for key, value in attributes.items()]


def span(number, parent, attributes, trace=TRACE, **more):
    return {
        "traceId": trace,
        "spanId": f"{number:016x}",
        "parentSpanId": f"{parent:016x}" if parent else "",
        "name": f"span {number}",
        "startTimeUnixNano": str((1_760_000_000 + number) * 10**9),
        "endTimeUnixNano": str((1_760_000_001 + number) * 10**9),
        "attributes": pairs(attributes),
        **more,
    }


def said(role, text):
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def chat(question="Hello", answer="Hi", **more):
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": json.dumps([said("user", question)]),
        "gen_ai.output.messages": json.dumps([said("assistant", answer)]),
        **more,
    }


def agent(name):
    return {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name}


def export_of(*spans, service="bot"):
    resource = {"attributes": pairs({"service.name": service})}
    return {"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": spans}]}]}


def post(live, signal, document, key=None):
    headers = {"authorization": f"Bearer {key or live.key}", "content-type": "application/json"}
    url = f"http://127.0.0.1:{live.port}/v1/{signal}"
    return live.http.post(url, content=json.dumps(document), headers=headers)


def send(live, *spans, key=None, service="bot"):
    response = post(live, "traces", export_of(*spans, service=service), key)
    assert response.status_code == 200, response.text
    return response.json()


def rate(live, label, comment="", trace=TRACE, at=1, key=None, **more):
    attributes = {"gen_ai.evaluation.score.label": label, "gen_ai.evaluation.explanation": comment}
    record = {"eventName": "gen_ai.evaluation.result", "traceId": trace, "timeUnixNano": str(at)}
    records = [record | {"attributes": pairs(attributes | more)}]
    document = {"resourceLogs": [{"scopeLogs": [{"logRecords": records}]}]}
    return post(live, "logs", document, key).json()


def runs_of(api, name="bot", fields=RUN):
    query = f"query($name: String!) {{ agent(name: $name) {{ runs {{ nodes {{ {fields} }} }} }} }}"
    return api.query(query, name=name)["agent"]["runs"]["nodes"]
