"""A stability run, and an evaluation with its report."""

NEEDS = ["shop"]


def seed(side):
    api = side.api
    name = api.node(side.agent, "Agent", "name")["name"]
    api.do("evalRunStart", dataset=side.dataset, confirmedUsd="1", stability=True)
    api.do("evaluationRun", type="ANSWER", scope=name, confirmedUsd="1")
    api.work()
