"""Every kind of suggestion, a review, and a session that has reached its result."""

import json

from tests import shop, wizard
from tests.scripted.improver import Fix

NEEDS = ["shop"]
OPEN = {"suggestibleSettings"}


def seed(side):
    api, agent = side.api, _agent(side)
    _session(side, agent)
    _proposals(side, agent)
    _bodies(side)
    shop.write_instructions(api, agent, side.text(f"{shop.INSTRUCTIONS}Be brief."))
    finding = {"line": 1, "effect": "risks", "statement": side.talk("Curt."), "quotes": [1]}
    earlier, side.server.script = (
        side.server.script,
        lambda _: json.dumps({"findings": [finding, finding | {"line": 99}]}),
    )
    api.do("agentReview", id=agent, confirmedUsd="5")
    api.work()
    side.server.script = earlier


def _agent(side, word="wizard"):
    api = side.api
    spec = {"model": "main", "instructions": side.text(shop.INSTRUCTIONS)}
    spec |= {"modelSettings": {"maxTokens": 100}, "tools": [{"name": "find"}]}
    agent = api.do("agentCreate", "agent { id }", name=side.name(word), spec=spec)["id"]
    api.do("agentPublish", id=agent)
    run = {
        "input": side.talk("Back?"),
        "output": "No.",
        "rating": "down",
        "comment": side.talk(shop.COMMENT),
    }
    api.do("runsImport", agent=agent, file={"name": "r.jsonl", "text": shop.jsonl([run])})
    dataset = api.do(
        "datasetCreate", "dataset { id }", name=side.name(f"{word}-tests"), agent=agent
    )["id"]
    api.do("datasetImport", id=dataset, file={"name": "c.jsonl", "text": shop.jsonl(shop.CASES)})
    return agent


def _session(side, agent):
    earlier, asked = side.server.script, []

    def unsteady(body):
        asked.append("a desk" in str(body) and "30 days" in str(body))
        return "Who knows." if asked[-1] and sum(asked) == 2 else shop.agent_reply(body)

    fixes = [
        Fix(shop.COMMENT, shop.STALE, side.talk(shop.CURRENT)),
        Fix(shop.COMMENT, None, side.talk("Smile.")),
    ]
    side.server.script = shop.script(*fixes, agent=unsteady)
    session = wizard.start(side.api, agent).go_on(note=side.talk("Mind the dates."))
    changes = session.changes()
    session.do("sessionChangesSelect", changes=changes)
    session.do("sessionChangeReword", change=changes[1], text=side.talk("Grin."))
    session.go_on().do("sessionAttribute", attempt=1, confirmedUsd="1000").do(
        "sessionAttemptSelect", attempt=1
    )
    side.server.script = earlier


def _proposals(side, agent):
    why = {"rationale": side.talk("It helps.")}
    settings = [("description", None, side.talk("Sells.")), ("approval", "find", True)]
    side.api.do("contextFileCreate", name=side.name("manner"), body=side.text("Be warm."))
    if side.shared:
        profile = {"provider": "openai", "model": "other", "baseUrl": side.server.url}
        side.api.do("modelProfileSave", name="other", profile=profile)
    settings += [("context_files", side.name("manner"), True), ("model", None, "other")]
    for setting, target, value in settings:
        proposal = why | {"setting": setting, "target": target, "value": value}
        side.api.do("suggestionProposeSetting", agent=agent, proposal=proposal)
    skill = why | {"name": "steps", "description": side.talk("How."), "body": side.talk("So.")}
    side.api.do("suggestionProposeSkill", agent=agent, proposal=skill)


def _bodies(side):
    api, name, agent = side.api, side.name("policy"), _agent(side, "reader")
    file = api.do("contextFileCreate", "contextFile { id }", name=name, body=side.text(shop.STALE))[
        "id"
    ]
    api.do("agentDraftUpdate", id=agent, revision=1, spec={"contextFiles": [name]})
    api.do("agentPublish", id=agent)
    earlier = side.server.script
    side.server.script = shop.script(Fix(shop.COMMENT, shop.STALE, side.talk(shop.CURRENT)))
    api.do("bodyImprove", id=file, model="main", confirmedUsd="5")
    api.work()
    proposal = api.node(file, "ContextFile", "proposal { id }")["proposal"]["id"]
    (dataset,) = api.node(agent, "Agent", "datasets { nodes { id } }")["datasets"]["nodes"]
    suite = api.do("suiteCreate", "suite { id }", dataset=dataset["id"], name=side.name("bar"))[
        "id"
    ]
    api.do("bodyProposalCheck", id=proposal, agent=agent, suite=suite, confirmedUsd="1000")
    api.work()
    side.server.script = earlier
    for decision in ("bodyProposalApply", "bodyProposalDiscard"):
        side.example(decision, id=proposal, revision=1)
