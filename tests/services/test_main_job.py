from tests import shop

REPORT = """status reason answersRead answersAvailable proposed stored summary costUsd
    refused { reason message idea }
    suggestions { id state passage replacement droppedQuotes quotes { text label run { input } } }
    check { sides { name rate { text } } comparison { verdict confirmedFixes confirmedRegressions } }"""


def improve(api, agent, **arguments):
    estimate = api.node(agent, "Agent", "improveEstimate { atMostUsd }")["improveEstimate"]
    request = api.do("agentImprove", "request { id }", id=agent, confirmedUsd=estimate["atMostUsd"], **arguments)
    api.work()
    return api.node(request["id"], "HelperRequest", REPORT)


def test_a_rated_down_answer_leads_to_a_proven_change(api, model_server):
    opened = shop.open_shop(api, model_server)
    report = improve(api, opened.agent)
    assert report["check"]["comparison"]["verdict"] == "BETTER"
