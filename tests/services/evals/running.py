"""Starting eval runs through the API, and reading what they came to."""

from tests import shop

RUN = """id status reason triesDone triesPlanned costUsd resumable
    comparison { verdict confirmedFixes confirmedRegressions summary }
    stability { answersChanged gradesChanged unsteady }
    sides { name reusedTries failedMustPass rate { passed failed undecided text }
        comparison { verdict } }"""


def open_numbered(api, server, count, script=lambda body: "OK", **columns):
    columns = columns or {"contains": "OK"}
    cases = [{"id": f"c{n}", "input": f"Question {n}", **columns} for n in range(count)]
    opened = shop.open_shop(api, server, runs=None, cases=cases)
    server.script = script
    return opened


def start(api, dataset, confirmed="1000", **arguments):
    started = api.do(
        "evalRunStart", "evalRun { id }", dataset=dataset, confirmedUsd=confirmed, **arguments
    )
    return started["id"]


def finished(api, run_id):
    api.work()
    return api.node(run_id, "EvalRun", RUN)


def evaluate(api, dataset, **arguments):
    return finished(api, start(api, dataset, **arguments))


def redraft_instructions(api, agent, instructions):
    revision = api.node(agent, "Agent", "draft { revision }")["draft"]["revision"]
    api.do("agentDraftUpdate", id=agent, revision=revision, spec={"instructions": instructions})
