"""Parses and validates documents, and remembers those that passed."""

import asyncio
from collections import OrderedDict
from dataclasses import dataclass, replace
from typing import Any

import graphql
from graphql import DocumentNode, GraphQLError, StringValueNode, VariableNode, Visitor
from strawberry.schema.schema import validate_document

from rules.values import storable
from schema.errors import Rejection
from web.graphql_schema import schema

MAX_CHARACTERS = 1_000_000
MAX_TOKENS = 10_000
CACHED_CHARACTERS = 400_000

_cache: OrderedDict[str, "Document"] = OrderedDict()


@dataclass(frozen=True, slots=True)
class Document:
    tree: DocumentNode
    shaping: tuple[str, ...]
    """The variables that shape a subscription's answers, and do not just choose its events."""


async def checked_document(text: str) -> Document:
    if document := _cache.get(text):
        _cache.move_to_end(text)
        return document
    document = await asyncio.to_thread(_check, text)
    if len(text) <= CACHED_CHARACTERS // 20:
        _remember(text, document)
    return document


def _remember(text: str, document: Document) -> None:
    _cache[text] = document
    held = sum(map(len, _cache))
    while held > CACHED_CHARACTERS or len(_cache) > 1000:
        held -= len(_cache.popitem(last=False)[0])


def _check(text: str) -> Document:
    tree = _parse(text)
    if errors := validate_document(schema._schema, tree, tuple(graphql.specified_rules)):
        raise Rejection("GRAPHQL_VALIDATION_FAILED", errors)
    types = graphql.TypeInfo(schema._schema)
    values = _Values(types)
    tree = graphql.visit(tree, graphql.TypeInfoVisitor(types, values))
    return Document(tree, tuple(values.shaping))


def _parse(text: str) -> DocumentNode:
    too_large = Rejection(
        "DOCUMENT_TOO_LARGE",
        f"A document holds at most {MAX_CHARACTERS:,} characters and {MAX_TOKENS:,} tokens. "
        "Pass large values as variables.",
    )
    if len(text) > MAX_CHARACTERS:
        raise too_large
    try:
        return graphql.parse(text, max_tokens=MAX_TOKENS)
    except GraphQLError as error:
        if f"more than {MAX_TOKENS} tokens" in error.message:
            raise too_large from None
        raise Rejection("GRAPHQL_PARSE_FAILED", [error]) from None


class _Values(Visitor):
    """Cleans strings as those in variables are cleaned, and notes the shaping variables."""

    def __init__(self, types: graphql.TypeInfo) -> None:
        super().__init__()
        self.types = types
        self.shaping: set[str] = set()

    def leave_string_value(self, node: StringValueNode, *_: Any) -> StringValueNode:
        return replace(node, value=storable(node.value))

    def enter_variable(self, node: VariableNode, *_: Any) -> None:
        parent = self.types.get_parent_type()
        if parent and parent is not schema._schema.subscription_type:
            self.shaping.add(node.name.value)
