import signal

from rules.permissions import Role
from services.access.keys import create_program_key
from tests.jobs.evals import is_completed, open_gated_shop, start, state
from tests.servers import Remote, eventually

EVENTS = 60
"""Of half a megabyte each, more than a client and the kernel hold for a socket."""


def test_a_killed_workers_job_goes_on_with_only_the_calls_in_flight_repeated(
    api, servers, model_server
):
    dataset, gate = open_gated_shop(api, model_server, cases=10, free=4)
    run, first = start(api, dataset, concurrency=2), servers.worker()
    eventually(lambda: len(model_server.requests) == 6)

    first.stop(signal.SIGKILL)
    gate.set()
    servers.worker()

    eventually(lambda: is_completed(api, run))
    assert (state(api, run)["triesDone"], len(model_server.requests)) == (10, 12)


def test_a_stopped_worker_keeps_its_calls_in_flight_and_hands_the_job_back(
    api, servers, model_server
):
    dataset, gate = open_gated_shop(api, model_server, cases=10, free=4)
    run, worker = start(api, dataset, concurrency=2), servers.worker()
    eventually(lambda: len(model_server.requests) == 6)

    worker.process.terminate()
    eventually(lambda: "Stopping" in worker.log())
    gate.set()

    assert worker.process.wait() == 0
    assert state(api, run)["triesDone"] == len(model_server.requests) < 10
    api.work()
    assert is_completed(api, run) and len(model_server.requests) == 10


def test_a_stalled_subscriber_does_not_hold_up_a_server_that_stops(api, store, servers):
    with store.writing(api.caller) as tx:
        _, key = create_program_key(tx, "reader", Role.ADMIN)
        for number in range(EVENTS):
            tx.emit(tx.organisation_id, f"made.up.{number}")
    server = servers.serve()
    remote = Remote(server.url, key)
    large = f'subscription {{ organisationChanged(after: "0") {{ {"x" * 500_000}: kind }} }}'

    with remote.subscribe(large), remote.subscribe(large) as receive:
        for _ in range(EVENTS):
            receive()
        assert server.stop() == 0

    assert "graceful shutdown exceeded" not in server.log()
