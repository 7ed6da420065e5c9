import threading

import pytest

from tests import shop

LOSSES = {
    "demoted": lambda api, who: api.do("memberUpdate", id=who.member_id, role="VIEWER"),
    "removed": lambda api, who: api.do("memberRemove", id=who.member_id),
    "key revoked": lambda api, who: api.do("keyRevoke", id=who.key_id),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_queued_work_does_not_start_once_its_starter_lost_the_right(api, model_server, loss):
    opened, builder = shop.open_shop(api, model_server), api.as_role("builder")
    request = shop.start_improving(builder, opened.agent)
    run = builder.do("evalRunStart", "evalRun { id }", dataset=opened.dataset, confirmedUsd="9")

    LOSSES[loss](api, builder.caller)
    api.work()

    assert model_server.requests == []
    assert api.node(request, "HelperRequest", "status") == {"status": "FAILED"}
    assert api.node(run["id"], "EvalRun", "status") == {"status": "FAILED"}


@pytest.mark.parametrize("loss", LOSSES)
def test_running_work_stores_nothing_once_its_starter_lost_the_right(api, model_server, loss):
    opened, builder = shop.open_shop(api, model_server), api.as_role("builder")
    request, replies = shop.start_improving(builder, opened.agent), model_server.script

    def lose_it_meanwhile(body):
        model_server.script = replies
        admin = threading.Thread(target=LOSSES[loss], args=(api, builder.caller))
        admin.start()
        admin.join()
        return replies(body)

    model_server.script = lose_it_meanwhile
    api.work()

    left = api.node(request, "HelperRequest", "status suggestions { id } costUsd")
    assert (left["status"], left["suggestions"]) == ("FAILED", [])
    assert float(left["costUsd"]) > 0
