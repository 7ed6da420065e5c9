"""Reads do the same work however many runs there are, counted in steps of SQLite's machine."""

import json

import sqlalchemy as sa

from benchmarks.many_runs import READS, filled
from benchmarks.traffic import empty_stores
from tests.databases import only_embedded

# These stop at a bound that lies above the sizes here.
BOUNDED = ("for a text", "for a context file", "for writing cases")


def steps(api, query):
    taken = []

    def count(connection):
        connection.connection.set_progress_handler(lambda: taken.append(1), 50)

    sa.event.listen(api.store.engine, "engine_connect", count)
    api.query(query)
    sa.event.remove(api.store.engine, "engine_connect", count)
    return len(taken)


def making_cases(api):
    found = api.query(
        '{ dataset(name: "questions") { id agent { runs(first: 3) { nodes { id } } } } }'
    )
    runs = json.dumps([run["id"] for run in found["dataset"]["agent"]["runs"]["nodes"]])
    made = f'casesAddFromRuns(dataset: "{found["dataset"]["id"]}", runs: {runs})'
    return f"mutation {{ {made} {{ userErrors {{ code }} }} }}"


@only_embedded
def test_no_read_grows_with_the_runs():
    with empty_stores("sqlite", 2) as stores:
        few, many = map(filled, stores, (6_000, 18_000))
        reads = {name: query for name, query in READS.items() if not name.endswith(BOUNDED)}
        counted = {name: (steps(few, query), steps(many, query)) for name, query in reads.items()}
        counted["Finding runs by id"] = [steps(api, making_cases(api)) for api in (few, many)]

    assert {name: pair for name, pair in counted.items() if pair[1] > 2 * pair[0] + 20} == {}
