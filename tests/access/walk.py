"""Finds calls that reach every field of the schema in a world."""

import json
import re
from dataclasses import replace
from functools import cache
from itertools import islice, product

from graphql import get_named_type

from tests.access.calls import Call, ask, leaves
from tests.access.documents import SCHEMA, SLOT, fields_of, operation, required, selection, variants
from tests.access.world import MARKERS, SHARED

MAX_GUESSES = 120
FETCH = "query($id: ID!) { node(id: $id) { __typename } }"
MARKER = re.compile("|".join(MARKERS))


class Walk:
    """Nested fields that take ids get those of the sides that the world has by now."""

    def __init__(self, world):
        self.world = world
        self.sides = list(world.ids)
        self.below = cache(lambda kind: selection(get_named_type(kind), self._nested_arguments))
        self._node_document = cache(self._node_document)

    def call(self, root, name, arguments):
        document = operation(root, name, arguments, self.below(root.fields[name].type))
        return Call(name, document, json.dumps(arguments))

    def root_calls(self, root, name, probe=None):
        """The seeds' own calls on the shared side, and generated ones whose ids the owner finds."""
        given = [arguments for each, arguments in self.world.examples[SHARED] if each == name]
        calls = [self.call(root, name, arguments) for arguments in given[:2]]
        probe = probe or (lambda call: ask(self.world["owner"], call).codes)
        for arguments in variants(root.fields[name].args):
            if root is SCHEMA.subscription_type and "after" in root.fields[name].args:
                arguments = arguments | {"after": "0"}
            if root is SCHEMA.query_type and "name" in arguments:
                guesses = (arguments | {"name": each} for each in self.world.names[SHARED])
            else:
                guesses = self._filled(name, arguments, SHARED)
            tries = (self.call(root, name, each) for each in islice(guesses, MAX_GUESSES))
            calls += islice((call for call in tries if "NOT_FOUND" not in probe(call)), 1)
        return list(dict.fromkeys(calls))

    def node_calls(self):
        """Every field of each specimen that shows the owner something that no earlier one did."""
        for side in self.sides:
            if side not in self.world.chosen:
                self.world.chosen[side] = list(self._telling(side))
            for call in self.world.chosen[side]:
                yield replace(call, document=self._node_document(call.name))

    def _telling(self, side):
        seen = set()
        for call in self._specimen_calls(side):
            shown = _shown(call, ask(self.world["owner"], call))
            if not shown <= seen:
                seen |= shown
                yield call

    def _specimen_calls(self, side):
        given = [each["id"] for name, each in self.world.examples[side] if name == "node"]
        for node_id in dict.fromkeys([*given, *self.world.specimens(side)]):
            call = Call("node", FETCH, json.dumps({"id": node_id}))
            if node := ask(self.world["owner"], call).data["node"]:
                kind = node["__typename"]
                yield Call(kind, self._node_document(kind), call.variables)

    def _examples(self, name):
        examples = (example for side in self.sides for example in self.world.examples[side])
        return [arguments for each, arguments in examples if each == name]

    def _node_document(self, name):
        """A `node` for each field, so that a refused field hides no other."""
        parts = fields_of(SCHEMA.get_type(name), self._nested_arguments)
        each = "n{}: node(id: $id) {{ __typename ... on {} {{ {} }} }}"
        body = " ".join(each.format(number, name, part) for number, part in enumerate(parts))
        return f"query($id: ID!) {{ {body} }}"

    def _nested_arguments(self, kind, name):
        given = self._examples(f"{kind}.{name}")
        generated = [
            filled
            for arguments in variants(kind.fields[name].args)
            for side in self.sides
            for filled in islice(self._filled(name, arguments, side), 1)
        ]
        unique = {json.dumps(each): each for each in given or generated}
        return list(unique.values()) or [required(kind.fields[name].args)]

    def _filled(self, name, arguments, side):
        """The arguments with ids in their slots, the likeliest kinds first."""
        kinds = self.world.by_kind(SHARED) | self.world.by_kind(side)
        slots = [key for _, key, value in leaves(arguments) if value == SLOT]
        ranked = [
            sorted(kinds, key=lambda kind, slot=slot: -self._likeness(kind, slot, name))
            for slot in slots
        ]
        ranks = product(range(len(kinds) if len(slots) < 3 else 6), repeat=len(slots))
        for choice in sorted(ranks, key=sum):
            text = json.dumps(arguments)
            for order, rank in zip(ranked, choice, strict=True):
                text = text.replace(f'"{SLOT}"', f'"{kinds[order[rank]][0]}"', 1)
            yield json.loads(text)

    def _likeness(self, kind, slot, field):
        table = set(self.world.tables[kind].split("_"))
        words = [{word.lower().rstrip("s") for word in _words(each)} for each in (slot, field)]
        return sum(
            weight * len(table & each) / len(table)
            for weight, each in zip((3, 1), words, strict=True)
        )


def _shown(call, answer):
    """Which fields have a value, and which type or marker is in it."""
    return {
        (call.name, path, mark)
        for path, key, value in leaves(answer.data)
        if value is not None
        for mark in ([value] if key == "__typename" else ["", *MARKER.findall(str(value))])
    }


def _words(name):
    return re.findall("[A-Z]?[a-z]+", name)
