"""The limits that only a running server, or an agent at work, can meet."""

import pytest
from websockets.exceptions import ConnectionClosed

from rules.errors import Refusal
from rules.files.cases import read_cases
from tests import shop, wizard
from tests.chatting import calling, make_bot, results_of
from tests.limits.page import stated
from tests.web.otlp.sending import agent, chat, runs_of, send, span
from tests.web.serving import live  # noqa: F401
from tests.web.sockets import connected


def test_a_header_is_found_down_to_its_limit():
    def read(titles):
        return read_cases(b"Title\n" * titles + b"id,input\n1,Hi\n", "a.csv").records

    assert len(read(stated("Rows down to") - 1)) == 1
    with pytest.raises(Refusal, match="no input column"):
        read(stated("Rows down to"))


def test_calls_past_the_limits_of_a_step_are_explained_to_the_model(api, model_server):
    most, deepest = stated("Tool calls in one step"), stated("Nesting of a call's")
    deep = '{"note": ' + "[" * 20 * deepest + "]" * 20 * deepest + "}"
    too_deep = '{"note": ' + "[" * 2 * deepest + "]" * 2 * deepest + "}"
    notes = [("remember", {"note": f"Fact {n}"}) for n in range(most)]
    model_server.script = calling(("remember", deep), ("remember", too_deep), *notes)

    make_bot(api, model_server, capabilities={"memory": {}}).ask(user="ada")

    far, above, *results = results_of(model_server.requests[-1])
    assert "arguments" in far
    assert f"{deepest} deep" in above
    assert results[:-2] == ["Noted."] * (most - 2)
    assert all(f"at most {most} calls" in result for result in results[-2:])


def test_specialists_go_only_so_deep(api, model_server):
    deepest, below = stated("Depth of specialists"), []
    bots = []
    for level in range(deepest + 2):
        bots.append(make_bot(api, model_server, f"level{level}", specialists=below))
        below = [{"name": f"level{level}"}]

    api.do("agentRun", agent=bots[deepest].id, chat={"input": "Hi"})
    refusal = api.refusal("agentRun", agent=bots[deepest + 1].id, chat={"input": "Hi"})

    assert f"at most {deepest} deep" in refusal["message"]


def test_one_request_creates_only_so_many_agents(api, model_server, live):  # noqa: F811
    make_bot(api, model_server)
    numbers = range(1, stated("New agents") + 4)

    told = send(live, *(span(1, None, chat() | agent(f"a{n}"), f"{n:032x}") for n in numbers))

    assert told["partialSuccess"]["rejectedSpans"] == "3"


def test_a_sign_in_past_its_size_is_not_read(live):  # noqa: F811
    body = {"email": "a@example.com", "password": "x" * stated("Body of a sign-in")}
    url = live.url.replace("graphql", "auth/sign-in")
    assert live.http.post(url, json=body).status_code == 413


@pytest.mark.faults
def test_a_trace_has_only_so_many_spans(api, model_server, live):  # noqa: F811
    make_bot(api, model_server)
    most = stated("Spans of a trace")

    taken = send(live, span(1, None, chat()), *(span(n, 1, {}) for n in range(2, most + 1)))
    refused = send(live, span(most + 1, 1, chat("Another")))["partialSuccess"]

    assert (taken, refused["rejectedSpans"]) == ({}, "1")
    assert runs_of(api, fields="input") == [{"input": "Hello"}]


@pytest.mark.faults
def test_a_socket_is_closed_at_a_message_past_its_limit(live):  # noqa: F811
    most = stated("WebSocket message")
    with connected(live) as socket:
        socket.send("ping", payload={"a": "x" * (most - 100)})
        assert socket.receive() == {"type": "pong"}
        with pytest.raises(ConnectionClosed):
            socket.send("ping", payload={"a": "x" * most})
            socket.receive()


@pytest.mark.faults
def test_a_note_to_the_improver_and_a_review_have_their_limits(api, model_server):
    session, longest = wizard.begin(api, model_server), stated("Note to the improver")
    assert (
        session.refusal("sessionContinue", confirmedUsd="9", note="x" * (longest + 1)) == "INVALID"
    )
    session.go_on(note="x" * longest)

    lines = "".join(f"Line {n}\n" for n in range(10 * stated("Changed lines")))
    shop.write_instructions(api, session.agent, lines)
    refusal = api.refusal("agentReview", id=session.agent, confirmedUsd="9")

    assert f"{stated('Changed lines'):,}" in refusal["message"]
