"""Every field of the schema, as every kind of caller. See `worlds` for what a new type needs."""

import json
from collections import defaultdict

import pytest

from rules.permissions import Caller
from services.access.callers import installation_owner
from services.work.transaction import Tx
from tests.access.calls import Call, aimed_at_private, ask, ghosts, leaks, leaves
from tests.access.documents import SCHEMA, operation, reachable
from tests.access.replay import replay
from tests.access.walk import Walk
from tests.access.world import ID, OPEN, PRIVATE, VARIES, World, rows_of
from tests.scripted.server import ModelServer
from tests.support import Api
from tests.web.serving import serving

QUERY, MUTATION, SUBSCRIPTION = SCHEMA.query_type, SCHEMA.mutation_type, SCHEMA.subscription_type
FEEDS = set(SUBSCRIPTION.fields)
READ_ONLY = ("viewer", "view-only key")


@pytest.fixture(scope="module")
def seeded(module_store):
    """The world, and what those without private access saw before it got its private side."""
    with ModelServer() as server:
        world = World(Api(module_store, installation_owner(module_store)), server)
        walk = Walk(world)
        calls = [*queries(walk), *walk.node_calls()]
        before = views(world, calls)
        world.add_private_side()
        yield world, calls, before


@pytest.fixture
def world(seeded):
    return seeded[0]


def report(findings):
    """`findings` are pairs of a caller's name and what is wrong."""
    callers = defaultdict(set)
    for caller, finding in findings:
        callers[finding].add(caller)
    lines = [f"{finding} ({', '.join(sorted(who))})" for finding, who in sorted(callers.items())]
    assert not lines, "\n" + "\n".join(lines)


def queries(walk):
    return [call for name in QUERY.fields for call in walk.root_calls(QUERY, name)]


def with_private_twins(world, calls):
    return [*calls, *(twin for call in calls for twin in aimed_at_private(world, call))]


def test_no_query_shows_what_its_caller_may_not_see(world):
    walk = Walk(world)
    roots = queries(walk)
    calls = [*with_private_twins(world, roots), *walk.node_calls()]

    uncalled = set(QUERY.fields) - {call.name for call in roots}
    findings = [("owner", f"no arguments fit {name}") for name in uncalled]
    for actor in world.actors.values():
        answers = {call: ask(actor, call) for call in calls}
        findings += [(actor.name, each) for each in wrong_answers(world, actor, answers)]
        if actor.name == "owner":
            unreached = reachable(QUERY) - values_at("__typename", answers.values())
            findings += [("owner", f"no seed makes a {kind}") for kind in unreached]
    report(findings)


def wrong_answers(world, actor, answers):
    for call, answer in answers.items():
        yield from leaks(world, actor, call, answer)
        yield from (f"{call.name} crashes at {crash}" for crash in answer.crashes)
        if swaps := ghosts(world, actor, call):
            ghost = ask(actor, call.swapped(swaps))
            if ID.sub("", ghost.text) != ID.sub("", answer.text):
                yield f"{call.name} tells a hidden id from one that names nothing"
    shown = values_at("nodeId", answers.values())
    fetches = " ".join(f'{each}: node(id: "{each}") {{ id }}' for each in sorted(shown))
    for node_id, node in ask(actor, Call("node", f"{{ __typename {fetches} }}", "{}")).data.items():
        if node is None:
            call = next(call for call, answer in answers.items() if node_id in answer.text)
            place = next(path for path, _, value in leaves(answers[call].data) if value == node_id)
            yield f"{call.name} shows at {place} a node that `node` refuses"


def values_at(key, answers):
    return {value for answer in answers for _, at, value in leaves(answer.data) if at == key}


def test_private_things_change_no_count_or_sum_for_those_who_cannot_see_them(seeded):
    world, calls, before = seeded
    report(each[:2] for each in views(world, calls) ^ before)


def views(world, calls):
    return {
        (actor.name, f"{call.name} changes at {path}", call, number, value)
        for actor in world.actors.values()
        if not actor.sees_private
        for call in calls
        for number, (path, value) in enumerate(steady_values(ask(actor, call).data))
    }


def steady_values(data):
    for path, _, value in leaves(data):
        if VARIES.isdisjoint(path.split(".")):
            yield path, json.dumps(value)


def test_every_query_consults_the_callers_rights(world, monkeypatch):
    calls, consulted = queries(Walk(world)), []
    within_key, narrowed = Caller.within_key, Caller.narrowed.fget
    monkeypatch.setattr(Caller, "within_key", lambda *a: consulted.append(1) or within_key(*a))
    monkeypatch.setattr(Caller, "narrowed", property(lambda c: consulted.append(1) or narrowed(c)))

    def consults(call):
        consulted.clear()
        below = "{ __typename }" if "__typename" in call.document else ""
        document = operation(QUERY, call.name, json.loads(call.variables), below)
        ask(world["viewer"], Call(call.name, document, call.variables))
        return bool(consulted)

    checked = {call.name for call in calls if consults(call)}
    report(("viewer", f"{name} has no access rule") for name in set(QUERY.fields) - checked - OPEN)


def test_no_subscription_shows_what_its_caller_may_not_see(world):
    walk = Walk(world)
    with serving(world.api) as live:

        def probe(call):
            return replay(live, world["owner"], [call])[call].codes

        roots = [call for name in FEEDS for call in walk.root_calls(SUBSCRIPTION, name, probe)]
        calls = with_private_twins(world, roots)
        heard = {name: replay(live, actor, calls, 20) for name, actor in world.actors.items()}

    assert any(answer.data for answer in heard["viewer"].values())
    findings = [("owner", f"no arguments fit {name}") for name in FEEDS - {c.name for c in calls}]
    for name, answers in heard.items():
        findings += [(name, each) for each in wrong_events(world, world[name], answers)]
    report(findings)


def wrong_events(world, actor, answers):
    for call, answer in answers.items():
        yield from leaks(world, actor, call, answer)
        yield from (f"{call.name} crashes at {crash}" for crash in answer.crashes)
        if ghosts(world, actor, call) and (answer.data or answer.codes - {"NOT_FOUND"}):
            yield f"{call.name} takes a hidden id"


def test_no_mutation_changes_or_shows_what_its_caller_may_not(world, monkeypatch):
    with world.api.store.reading(None) as tx:
        rows = rows_of(tx)
    changes = set()
    walk = Walk(world)
    # Nothing is committed from here on, so every call meets the same world.
    monkeypatch.setattr(Tx, "commit", lambda tx: None)
    calls = {name: walk.root_calls(MUTATION, name) for name in MUTATION.fields}
    monkeypatch.setattr(
        Tx, "commit", lambda tx: tx.db.flush() or changes.update(rows_of(tx) ^ rows)
    )

    def attempt(actor, call):
        changes.clear()
        return ask(actor, call), set(changes)

    findings = []
    for name, shared in calls.items():
        refusals = {code for call in shared for code in ask(world["view-only key"], call).codes}
        if name not in OPEN and refusals.isdisjoint({"FORBIDDEN", "NOT_FOUND"}):
            findings.append(("view-only key", f"{name} has no access rule, or no seed calls it"))
        for call in with_private_twins(world, shared):
            for actor in suspects(world, call):
                findings += [(actor.name, each) for each in wrongs(world, actor, call, attempt)]
    report(findings)


def suspects(world, call):
    """Those who must not get far with this call."""
    names = ["outsider", *READ_ONLY, "recording key"]
    if set(call.ids) & set(world.ids[PRIVATE]):
        names += ["keeper", "one-agent key"]
    return [world[name] for name in names]


def wrongs(world, actor, call, attempt):
    answer, changed = attempt(actor, call)
    yield from leaks(world, actor, call, answer)
    if not changed:  # after a change, the payload may miss rows that were not committed
        yield from (f"{call.name} crashes at {crash}" for crash in answer.crashes)
    hidden = world.hidden_ids(actor)
    read_only = actor.name in READ_ONLY and call.name not in OPEN
    for row in changed:
        if read_only or hidden.intersection(ID.findall(row)):
            yield f"{call.name} changes the table {row.split()[0]}"
    if swaps := ghosts(world, actor, call):
        ghost, _ = attempt(actor, call.swapped(swaps))
        if ID.sub("", str(ghost.refusals)) != ID.sub("", str(answer.refusals)):
            yield f"{call.name} tells a hidden id from one that names nothing"
