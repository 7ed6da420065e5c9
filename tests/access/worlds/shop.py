"""The made-up shop, improved once. It leaves `agent`, `dataset` and `request` on the side."""

from tests import shop
from tests.scripted.improver import Fix

NEEDS = ["spending"]
OPEN = {"datasetExport", "suggestibleSettings"}


def seed(side):
    api, comment = side.api, side.talk(shop.COMMENT)
    spec = {"model": "main", "instructions": side.text(shop.INSTRUCTIONS)}
    spec["modelSettings"] = {"maxTokens": 100}
    side.agent = api.do("agentCreate", "agent { id }", name=side.name("shop"), spec=spec)["id"]
    api.do("agentPublish", id=side.agent)
    api.do("budgetSet", agent=side.agent, usd="100")
    _add_runs(side, comment)
    _add_dataset(side)
    fix = Fix(about=comment, old=shop.STALE, new=side.talk(shop.CURRENT))
    refused = Fix(about=comment, old="We ship to Canada.", new="We ship to Canada.")
    side.server.script = shop.script(fix, refused)
    side.request = shop.improve(api, side.agent)["id"]
    shop.write_instructions(api, side.agent, spec["instructions"] + side.text("\nBe brief."))
    side.example("Agent.diff", old=1)


def _add_runs(side, comment):
    run = {"id": side.talk("c1"), "input": side.talk("Can I send this back?")}
    run |= {"output": side.talk(shop.STALE), "user": side.talk("ann")}
    text = shop.jsonl([run | {"rating": "down", "comment": comment}])
    side.api.do("runsImport", agent=side.agent, file={"name": "runs.jsonl", "text": text})


def _add_dataset(side):
    made = side.api.do("datasetCreate", "dataset { id }", name=side.name("asks"), agent=side.agent)
    side.dataset = made["id"]
    text = shop.jsonl(case | {"note": side.text("Why")} for case in shop.CASES)
    side.api.do("datasetImport", id=side.dataset, file={"name": "cases.jsonl", "text": text})
