"""One call of the schema, its answer, and the same call aimed at other things."""

import asyncio
import json
import re
from dataclasses import dataclass, replace
from functools import cache
from inspect import isawaitable

import graphql

from llm.call import close_clients
from rules.errors import Refusal
from schema.context import Context
from tests.access.documents import SCHEMA
from tests.access.world import ID, MARKERS, PRIVATE, SHARED

_parse = cache(graphql.parse)


@dataclass(frozen=True)
class Call:
    name: str
    document: str
    variables: str
    """As JSON."""

    def swapped(self, swaps):
        variables = self.variables
        for old, new in swaps.items():
            variables = variables.replace(old, new)
        return replace(self, variables=variables)

    @property
    def ids(self):
        return ID.findall(self.variables)


@dataclass(frozen=True)
class Answer:
    data: dict | None
    refusals: list[tuple[str, str]]
    crashes: list[str]

    @property
    def codes(self):
        return {code for code, _ in self.refusals}

    @property
    def text(self):
        return json.dumps([self.data, self.refusals])


def ask(actor, call):
    """Past the server's limits on size and cost, which a selection of everything would meet."""

    async def execute():
        result = graphql.execute(
            SCHEMA,
            _parse(call.document),
            context_value=Context(actor.api.store, actor.api.caller),
            variable_values=json.loads(call.variables),
        )
        result = await result if isawaitable(result) else result
        await close_clients()
        return result

    result = asyncio.run(execute())
    errors = [(error.path, error.original_error or error) for error in result.errors or ()]
    refusals = [(error.code, error.message) for _, error in errors if isinstance(error, Refusal)]
    for _, key, found in leaves(result.data, whole={"userErrors"}):
        refusals += (
            [(each["code"], each["message"]) for each in found] if key == "userErrors" else []
        )
    crashes = [f"{path}: {error!r}" for path, error in errors if not isinstance(error, Refusal)]
    return Answer(result.data, sorted(refusals), crashes)


def leaves(data, path="", key="", whole=()):
    """Each value of an answer, with its path and its own key."""
    if isinstance(data, dict):
        for name, value in data.items():
            yield from leaves(value, f"{path}.{name}", name, whole)
    elif isinstance(data, list) and key not in whole:
        for value in data:
            yield from leaves(value, path, key, whole)
    else:
        yield path[1:], key, data


def leaks(world, actor, call, answer):
    """What the answer tells that is not for this caller, and that the caller did not send."""
    sent, told = call.variables + call.document, answer.text.lower()
    barred = {*(MARKERS - actor.reads), *world.hidden_ids(actor).intersection(ID.findall(told))}
    for mark in (each for each in barred if each in told and each not in sent):
        places = {path for path, _, value in leaves(answer.data) if mark in str(value).lower()}
        what = f"a hidden {mark.partition('_')[0]}_ id" if ID.fullmatch(mark) else mark
        yield from (f"{call.name} shows {what} at {place}" for place in places or ["an error"])


def aimed_at_private(world, call):
    """The call with all its ids and names replaced by their private twins, and with each alone."""
    private = world.by_kind(PRIVATE)
    twins = {
        shared: twin
        for kind, ids in world.by_kind(SHARED).items()
        for shared, twin in zip(ids, private[kind], strict=False)
        if shared in call.variables
    }
    swaps = [twins | {SHARED: PRIVATE}, *({old: new} for old, new in twins.items())]
    return [each for each in dict.fromkeys(map(call.swapped, swaps)) if each != call]


def ghosts(world, actor, call):
    """For each id in the call that is hidden from the caller, one that names nothing."""
    hidden = world.hidden_ids(actor).intersection(call.ids)
    return {each: re.sub("_.", "_f", each) for each in hidden}
