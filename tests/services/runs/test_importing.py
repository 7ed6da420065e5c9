from tests import shop

COUNTS = "recorded { added rated unchanged notes }"


def record(api, agent, rows):
    return api.do(
        "runsImport", COUNTS, agent=agent, file={"name": "r.jsonl", "text": shop.jsonl(rows)}
    )


def stored(api, agent, selection):
    return api.node(agent, "Agent", f"runs {{ nodes {{ {selection} }} }}")["runs"]["nodes"]


def test_importing_again_adds_only_what_is_new(api, model_server):
    agent = shop.open_shop(api, model_server, runs=[]).agent
    twice = [{"input": "Hi", "output": "Hello"}] * 2
    record(api, agent, twice)

    again = record(api, agent, [twice[0] | {"rating": "down"}, *twice])

    assert again == {"added": 1, "rated": 1, "unchanged": 1, "notes": []}


def test_two_files_that_number_their_runs_alike_lose_none(api, model_server):
    agent = shop.open_shop(api, model_server, runs=[{"id": 0, "input": "A", "output": "a"}]).agent

    first, second = (record(api, agent, [{"id": 0, "input": "B", "output": "b"}]) for _ in range(2))

    assert (first["added"], len(first["notes"]), second["added"]) == (1, 1, 0)
    assert stored(api, agent, "input") == [{"input": "B"}, {"input": "A"}]


def test_runs_are_listed_by_when_they_happened(api, model_server):
    days = ["2026-03-01", "2026-05-01", "2026-04-01"]
    runs = [{"input": day, "output": "x", "created_at": day} for day in days]
    agent = shop.open_shop(api, model_server, runs=runs).agent

    page = api.node(agent, "Agent", "runs(first: 2) { nodes { input } pageInfo { endCursor } }")[
        "runs"
    ]
    rest = api.node(
        agent, "Agent", f'runs(after: "{page["pageInfo"]["endCursor"]}") {{ nodes {{ input }} }}'
    )

    assert [run["input"] for run in page["nodes"] + rest["runs"]["nodes"]] == sorted(days)[::-1]


def test_a_nul_and_a_lone_surrogate_are_stored_and_shown(api, model_server):
    runs = [{"input": "a\x00b", "output": "c\ud83d", "rating": "down", "comment": "\x00"}]
    agent = shop.open_shop(api, model_server, runs=runs).agent

    assert stored(api, agent, "input output ratings { comment }") == [
        {"input": "a␀b", "output": "c\ufffd", "ratings": [{"comment": "␀"}]}
    ]
