"""For each limit on a mutation, the call with an input of a given size."""

from contextlib import closing

from services.access.callers import installation_owner
from services.app import open_store
from tests.access.world import rows_of
from tests.databases import settings_of
from tests.limits.page import stated
from tests.support import Api

FAR = 10
MODEL = {"provider": "openai", "model": "m", "baseUrl": "https://models.example"}
CHECK = {"type": "contains", "value": "a"}


def names(count):
    return [f"n{number}" for number in range(count)]


def spec(name, **fields):
    return lambda world: ("agentCreate", {"name": name, "spec": {"model": "main", **fields}})


def case(**fields):
    return cases([{"input": "Hi", **fields}])


def cases(forms):
    return lambda world: ("casesCreate", {"dataset": world["dataset"], "cases": forms})


def on(key, kind, mutation, **arguments):
    return lambda world: (mutation, {key: world[kind], **arguments})


def call(mutation, **arguments):
    return lambda world: (mutation, arguments)


def document(name):
    return on("knowledgeBase", "base", "documentAdd", file={"name": name, "text": "Hi"})


def proposal(rationale):
    given = {"passage": "", "replacement": "Be kind.", "rationale": rationale}
    return on("agent", "agent", "suggestionPropose", proposal=given)


CALLS = {
    "Name of a document": lambda n: document("x" * (n - 3) + ".md"),
    "Name of an agent": lambda n: spec("x" * n),
    "Description": lambda n: spec("a", description="x" * n),
    "Instructions": lambda n: spec("b", instructions="x" * n),
    "Body of a skill": lambda n: call("skillCreate", name="s", description="d", body="x" * n),
    "Tools of the app": lambda n: spec("c", tools=[{"name": name} for name in names(n)]),
    "Steps of a run": lambda n: spec("d", maxSteps=n),
    "Guardrail patterns": lambda n: spec(
        "e", capabilities={"guardrails": {"blockedInput": names(n)}}
    ),
    "Conversation": lambda n: on("agent", "agent", "agentRun", chat={"input": "x" * n}),
    "Runs recorded": lambda n: on("agent", "agent", "runsRecord", runs=[{"input": "Hi"}] * n),
    "Id of a run": lambda n: on(
        "agent", "agent", "runsRecord", runs=[{"input": "a", "id": "😀" * n}]
    ),
    "Comment on a rating": lambda n: on(
        "agent", "agent", "runRate", run="r", thumb="UP", comment="x" * n
    ),
    "Retention period": lambda n: call("retentionSet", days=n),
    "Id of a case": lambda n: case(key="😀" * n),
    "Checks of a case": lambda n: case(checks=[CHECK] * n),
    "Pattern of a check": lambda n: case(checks=[{"type": "regex", "pattern": "x" * n}]),
    "Tags of a case": lambda n: case(tags=names(n)),
    "Length of a tag": lambda n: case(tags=["x" * n]),
    "Expected calls": lambda n: case(expectedDocuments=names(n)),
    "A dataset's instructions": lambda n: on(
        "id", "dataset", "datasetSettingsUpdate", settings={"judgeInstructions": "x" * n}
    ),
    "Calls at once": lambda n: on(
        "dataset", "dataset", "evalRunStart", confirmedUsd="999", concurrency=n
    ),
    "Cases entered": lambda n: cases([{"input": name} for name in names(n)]),
    "Rationale": lambda n: proposal("x" * n),
    "Message to the Architect": lambda n: call("architectSay", text="x" * n, model="main"),
    "Event types": lambda n: call(
        "webhookCreate", name="w", url="https://hooks.example", types=["agent"] * n
    ),
}
COUNTED = {
    "Environments": lambda name: on("agent", "agent", "environmentCreate", name=name),
    "Suites": lambda name: on("dataset", "dataset", "suiteCreate", name=name),
    "Webhooks": lambda name: call("webhookCreate", name=name, url="https://hooks.example"),
    "Suggestions that wait": proposal,
}
"""Limits on how many there are, with the call that adds one."""


def _world(api):
    api.do("modelProfileSave", name="main", profile=MODEL | {"inputPrice": 0, "outputPrice": 0})
    agent = api.do("agentCreate", "agent { id }", name="shop", spec={"model": "main"})["id"]
    api.do("agentPublish", id=agent)
    api.do("runsRecord", agent=agent, runs=[{"id": "r", "input": "Hi"}])
    dataset = api.do("datasetCreate", "dataset { id }", name="set", agent=agent)["id"]
    api.do("casesCreate", dataset=dataset, cases=[{"input": "Hello"}])
    base = api.do("knowledgeBaseCreate", "knowledgeBase { id }", name="book")["id"]
    return {"agent": agent, "dataset": dataset, "base": base}


def _errors(api, world, make):
    mutation, arguments = make(world)
    return [error["message"] for error in api.attempt(mutation, **arguments)["userErrors"]]


def _rows(api):
    with api.store.reading(None) as tx:
        return rows_of(tx)


def try_sizes(environment, limits):
    """What is said past each limit and at it, and whether the refused calls changed a row."""
    with closing(open_store(settings_of(environment))) as store:
        api = Api(store, installation_owner(store))
        world, before = _world(api), _rows(api)
        past = {
            what: [
                _errors(api, world, CALLS[what](n)) for n in (stated(what) + 1, FAR * stated(what))
            ]
            for what in limits
        }
        changed = _rows(api) ^ before
        return past, changed, {w: _errors(api, world, CALLS[w](stated(w))) for w in limits}


def try_count(environment, what):
    """What is said to each of one more call than the limit allows."""
    with closing(open_store(settings_of(environment))) as store:
        api = Api(store, installation_owner(store))
        world = _world(api)
        return [_errors(api, world, COUNTED[what](name)) for name in names(stated(what) + 1)]
