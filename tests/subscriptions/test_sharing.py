import asyncio
from contextlib import ExitStack

import pytest

from models.access import Grant
from models.agents import Agent
from rules.permissions import GrantLevel, Visibility
from subscriptions import sharing
from tests.subscriptions.watching import (
    WATCH,
    WATCH_ALL,
    caller_for,
    change_access,
    cursor,
    emit,
    new_agent,
)
from tests.support import Api
from tests.web.serving import new_key
from tests.web.sockets import connected
from web.graphql.operations import Operation


@pytest.fixture
def executions(monkeypatch):
    made, answer = [], Operation.answer

    async def counted(operation, context, root):
        made.append(root.kind)
        return await answer(operation, context, root)

    monkeypatch.setattr(Operation, "answer", counted)
    monkeypatch.setattr(sharing, "KEPT_SECONDS", 60)
    return made


@pytest.mark.parametrize("role", ["admin", "viewer"])
def test_different_keys_of_one_role_share_one_execution(api, live, executions, role):
    keys, agent = [new_key(api, role) for _ in range(8)], new_agent(api)
    with ExitStack() as stack:
        sockets = [stack.enter_context(connected(live, key)) for key in keys]
        for socket in sockets:
            emit(api, api.caller.organisation_id, "so that each has a cursor of its own")
            socket.subscribe(WATCH, id=agent, after=cursor(api))
        emit(api, agent, "changed")
        assert [socket.event()["kind"] for socket in sockets] == ["changed"] * 8
    assert executions == ["changed"]


def test_variables_that_shape_the_answer_are_not_shared(api, live):
    agent = new_agent(api)
    query = """subscription($id: ID!, $named: Boolean!) {
        agentChanged(id: $id, after: "0") { kind agent @include(if: $named) { name } } }"""
    with connected(live) as socket:
        socket.subscribe(query, "with", id=agent, named=True)
        assert socket.event() == {"kind": "created", "agent": {"name": "shop"}}
        socket.subscribe(query, "without", id=agent, named=False)
        assert socket.event() == {"kind": "created"}


def test_an_owner_and_a_grantee_see_what_others_of_their_role_do_not(api, live):
    keys = owner, grantee, _ = [new_key(api, "member") for _ in range(3)]
    shared = new_agent(api)
    private = new_agent(Api(api.store, caller_for(api, owner)), "private")
    with api.store.writing(api.caller) as tx:
        member = caller_for(api, grantee).member_id
        tx.add(Grant(member_id=member, resource_id=private, level=GrantLevel.READ))
    change_access(api, Agent, private, visibility=Visibility.PRIVATE)
    with ExitStack() as stack:
        sockets = [stack.enter_context(connected(live, key)) for key in keys]
        for socket in sockets:
            socket.subscribe(WATCH_ALL, after=cursor(api))
        emit(api, private, "changed")
        emit(api, shared, "changed")
        assert [socket.event()["topic"] for socket in sockets] == [private, private, shared]


def test_work_that_asks_who_the_caller_is_runs_for_each(api):
    callers = [api.as_role("admin").caller for _ in range(3)]

    async def who(context):
        return context.caller.member_id

    async def ask():
        shared = sharing.Sharing(api.store, lambda: asyncio.sleep(0))
        return await asyncio.gather(*(shared.answer("who", each, who) for each in callers))

    assert asyncio.run(ask()) == [caller.member_id for caller in callers]
