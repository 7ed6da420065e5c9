import pytest

RUNS = [
    {"id": "a", "input": "Is 100% refunded?", "output": "Yes.", "version": 1},
    {"id": "b", "input": "Where is it?", "output": "Your REFUND is on its way.", "version": 2},
    {"id": "c", "input": "Hello", "version": 2},
]


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ('text: "refund"', {"a", "b"}),
        ('text: "%"', {"a"}),
        ("version: 2", {"b", "c"}),
        ('text: "refund", version: 2', {"b"}),
    ],
)
def test_runs_are_found_by_their_words_and_version(api, bot, filters, found):
    agent = bot()
    api.do("runsRecord", agent=agent.id, runs=RUNS)
    runs = api.node(agent.id, "Agent", f"runs({filters}) {{ nodes {{ externalId }} }}")["runs"]
    assert {run["externalId"] for run in runs["nodes"]} == found
