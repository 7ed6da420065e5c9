"""A drafted case, a person's grade and an item in the review queue."""

from tests import shop
from tests.scripted.case_writer import case_writer_replies

NEEDS = ["shop"]


def seed(side):
    api = side.api
    made = api.do("datasetCreate", "dataset { id }", name=side.name("more"), agent=side.agent)
    _draft(side, made["id"])
    _review(side, made["id"])


def _draft(side, dataset):
    earlier, side.server.script = side.server.script, case_writer_replies()
    sources = {"ratedDown": 1, "topics": [side.talk("gifts")], "perTopic": 1}
    side.api.do("casesWrite", dataset=dataset, sources=sources, confirmedUsd="1")
    side.api.work()
    side.server.script = earlier


def _review(side, dataset):
    api = side.api
    case = {"input": side.text(shop.CASES[0]["input"]), "tags": [side.text("returns")]}
    api.do("casesCreate", dataset=dataset, cases=[case | {"checks": [{"type": "length", "max": 1}]}])
    run = api.do("evalRunStart", "evalRun { id }", dataset=dataset, confirmedUsd="1")["id"]
    api.work()
    api.do("gradeConfirm", of={"evalRun": run, "position": 0}, note=side.talk("Too long."))
    api.do("reviewSend", evalRun=run, position=0)
