from tests import shop
from tests.chatting import calling, make_bot
from tests.releases import titles
from tests.scripted.case_writer import case_writer_replies
from tests.scripted.server import Fail
from tests.subscriptions.watching import caller_for
from tests.support import Api
from tests.web.serving import wait_until
from tests.web.sockets import connected


def evaluate(api, releases):
    run = api.do("evalRunStart", "evalRun { id }", dataset=releases.dataset, confirmedUsd="9")
    api.work()
    return run["id"]


def unread(api):
    return api.query("{ unreadNotifications }")["unreadNotifications"]


def test_an_eval_run_tells_its_requester_alone_also_when_it_stops(api, releases, model_server):
    builder = api.as_role("builder")
    evaluate(builder, releases)
    model_server.script = lambda _: Fail(401)
    evaluate(builder, releases)

    stopped, completed = titles(builder)
    assert completed == "The eval run on 'questions' completed. v1: 3 of 3 passed (100%)."
    assert stopped.endswith("Open it to see why, and to resume it.")
    assert titles(api) == []


def test_the_eval_runs_within_other_work_tell_nobody(api, model_server):
    report = shop.improve(api, shop.open_shop(api, model_server).agent)

    assert report["check"] and titles(api) == []


def test_question_writing_tells_its_requester(api, model_server):
    agent = shop.open_shop(api, model_server, cases=[]).agent
    model_server.script = case_writer_replies()
    api.do("datasetGenerate", agent=agent, name="first", confirmedUsd="9")
    api.work()

    (title,) = titles(api)
    assert title.startswith("Question writing for 'first' completed.")


def test_an_approval_tells_those_who_may_decide_and_shows_no_arguments(api, model_server):
    operator, builder = api.as_role("operator"), api.as_role("builder")
    bot = make_bot(api, model_server, capabilities={"memory": {}}, approvals=["remember"])
    model_server.script = calling(("remember", {"note": "Likes tea"}))

    bot.ask()

    assert titles(api) == titles(operator) == ["bot waits for approval to call remember."]
    assert titles(builder) == []


def test_a_notification_hides_while_its_dataset_is_out_of_sight(api, releases):
    member = api.as_role("member")
    evaluate(member, releases)

    api.do("resourceVisibilitySet", id=releases.dataset, visibility="PRIVATE")
    assert (titles(member), unread(member)) == ([], 0)
    api.do("resourceVisibilitySet", id=releases.dataset, visibility="ORGANISATION")
    assert unread(member) == 1


def test_marking_as_read_takes_some_or_all_of_ones_own(api, releases):
    for _ in range(3):
        run = evaluate(api, releases)
    newest = api.query("{ notifications { nodes { id subject { id } } } }")["notifications"][
        "nodes"
    ][0]
    other = api.as_role("admin")

    assert newest["subject"] == {"id": run}
    assert other.refusal("notificationsMarkRead", ids=[newest["id"]])["code"] == "NOT_FOUND"
    other.do("notificationsMarkRead")
    assert api.do("notificationsMarkRead", "unreadCount", ids=[newest["id"]]) == 2
    assert api.do("notificationsMarkRead", "unreadCount") == 0
    assert len(titles(api)) == 3


def test_a_subscriber_hears_their_own_notifications(api, releases, live):
    listener = Api(api.store, caller_for(api, live.key))
    with connected(live) as socket:
        socket.subscribe(
            "subscription { notificationsChanged { unreadCount notification { kind } } }"
        )
        wait_until(lambda: live.app.state.relay.subscriptions)
        evaluate(api, releases)
        evaluate(listener, releases)
        arrived = socket.event()
        listener.do("notificationsMarkRead")

        assert arrived == {"unreadCount": 1, "notification": {"kind": "EVAL_ENDED"}}
        assert socket.event() == {"unreadCount": 0, "notification": None}
