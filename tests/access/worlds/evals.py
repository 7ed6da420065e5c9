"""A stability run, a comparison with tags and expected documents, and an evaluation's report."""

from tests import shop

NEEDS = ["shop"]


def seed(side):
    api = side.api
    made = api.do("datasetCreate", "dataset { id }", name=side.name("tagged"), agent=side.agent)
    case = {"input": side.text("Where?"), "tags": [side.text("tag")]}
    text = shop.jsonl([case | {"expected_documents": [side.text("map.md")]}])
    api.do("datasetImport", id=made["id"], file={"name": "cases.jsonl", "text": text})
    api.do("evalRunStart", dataset=made["id"], confirmedUsd="1", compare=True)
    api.do("evalRunStart", dataset=made["id"], confirmedUsd="1", stability=True)
    _reports(side)


def _reports(side):
    """Two that differ, since the model knows nothing the first time."""
    api, script = side.api, side.server.script
    selector = {"type": "ANSWER", "scope": api.node(side.agent, "Agent", "name")["name"]}
    api.work()
    for side.server.script in (lambda body: "No idea.", script):
        made = api.do("evaluationRun", "evaluation { id }", confirmedUsd="1", **selector)
        api.work()
        side.example("Evaluation.compareReport", id=made["id"])
    side.example("reports", **selector)
    side.example("evaluationEstimate", **selector)
