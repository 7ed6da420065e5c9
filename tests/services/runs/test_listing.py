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


@pytest.mark.parametrize(
    ("among", "count", "searched_all"), [(2, 1, False), (3, 2, True), ("null", 2, True)]
)
def test_a_search_says_when_it_left_older_runs_out(api, bot, among, count, searched_all):
    agent = bot()
    api.do("runsRecord", agent=agent.id, runs=RUNS)
    selection = f'runs(text: "refund", among: {among}) {{ totalCount searchedAll }}'
    runs = api.node(agent.id, "Agent", selection)["runs"]
    assert runs == {"totalCount": count, "searchedAll": searched_all}
