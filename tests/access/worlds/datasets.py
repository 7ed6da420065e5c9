"""A drafted case, a person's grade and an item in the review queue."""

from tests import shop
from tests.scripted.case_writer import case_writer_replies

NEEDS = ["shop"]


def seed(side):
    api = side.api
    made = api.do("datasetCreate", "dataset { id }", name=side.name("more"), agent=side.agent)
    _review(side, made["id"])
    _draft(side, made["id"])


def _draft(side, dataset):
    earlier, side.server.script = side.server.script, case_writer_replies()
    sources = {"ratedDown": 1, "topics": [side.talk("gifts")], "perTopic": 2}
    side.api.do("casesWrite", dataset=dataset, sources=sources, confirmedUsd="1")
    side.api.work()
    side.server.script = earlier
    *_, kept, rejected = side.api.node(dataset, "Dataset", "drafts { nodes { id } }")["drafts"][
        "nodes"
    ]
    side.api.do(
        "caseDraftUpdate", id=kept["id"], changes={"input": side.text("Gifts?"), "tags": None}
    )
    side.api.do("caseDraftsConfirm", dataset=dataset, ids=[kept["id"]])
    side.api.do("caseDraftsReject", dataset=dataset, ids=[rejected["id"]])


def _review(side, dataset):
    api = side.api
    case = {"input": side.text(shop.CASES[0]["input"]), "tags": [side.text("returns")]}
    case["recording"] = [{"name": "find", "result": side.text("Found")}]
    api.do(
        "casesCreate", dataset=dataset, cases=[case | {"checks": [{"type": "length", "max": 1}]}]
    )
    run = api.do("evalRunStart", "evalRun { id }", dataset=dataset, confirmedUsd="1")["id"]
    api.work()
    api.do("gradeConfirm", of={"evalRun": run, "position": 0}, note=side.talk("Too long."))
    api.do("reviewSend", evalRun=run, position=0)
