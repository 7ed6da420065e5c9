"""Commands and a server write to one SQLite file at once."""

from concurrent.futures import ThreadPoolExecutor

from sqlmodel import func, select

from models.datasets import Case
from models.evals import Try
from models.spending import LedgerEntry
from rules.permissions import Role
from services.access.keys import create_program_key
from tests.databases import only_embedded
from tests.jobs.evals import is_completed, start
from tests.jobs.test_sharing import Valve
from tests.servers import Remote, eventually
from tests.services.evals.running import open_numbered

CASES, CONCURRENCY = 100, 8


@only_embedded
def test_a_command_a_server_and_its_worker_lose_nothing_of_each_other(
    api, store, servers, redraft, model_server
):
    valve = Valve()
    shop = open_numbered(api, model_server, CASES, valve)
    with store.writing(api.caller) as tx:
        _, key = create_program_key(tx, "writer", Role.ADMIN)
    command = redraft.start("eval", "run", "answer", f"--concurrency={CONCURRENCY}", "--yes")
    remote = Remote(servers.serve().url, key)
    run = start(remote, shop.dataset, CONCURRENCY)
    eventually(lambda: valve.holding == 2 * CONCURRENCY)
    notes = remote.do("datasetCreate", "dataset { id }", name="notes", agent=shop.agent)["id"]
    watched = (
        "subscription($id: ID!, $after: String) { datasetChanged(id: $id, after: $after) { kind } }"
    )
    cursor = remote.query("{ cursor }")["cursor"]

    def write(number):
        remote.do("casesCreate", dataset=notes, cases=[{"input": f"Note {number}"}])

    with command, ThreadPoolExecutor(4) as writers:
        valve.is_open = True
        list(writers.map(write, range(40)))
        _, complaints = command.communicate()

    assert command.returncode == 0, complaints
    with remote.subscribe(watched, id=shop.dataset, after=cursor) as receive:
        for _ in ("the command's", "the worker's"):
            eventually(lambda: receive()["kind"] == "eval.completed")
    with store.reading(None) as tx:
        tries, cases = (tx.db.exec(select(func.count()).select_from(t)).one() for t in (Try, Case))
        booked = tx.db.exec(select(func.sum(LedgerEntry.calls))).one()
    assert tries == booked == len(model_server.requests) == 2 * CASES
    assert cases == CASES + 40 and is_completed(remote, run)
