"""Executes selections of plain fields without graphql-core's bookkeeping for each value.

A field is plain if it is an attribute, or a method that takes only `self`, and all that is selected
below it is plain too. Whatever is unusual about a value raises here, and graphql-core then executes
that field again, so errors and nulls are exactly its own.
"""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from graphql import (
    GraphQLField,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    GraphQLOutputType,
    is_leaf_type,
)
from graphql.execution.collect_fields import FieldDetailsList
from graphql.pyutils import Path
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext
from strawberry.schema.schema_converter import GraphQLCoreConverter

Reader = Callable[[Any], Any]

_DEFINITION = GraphQLCoreConverter.DEFINITION_BACKREF


class Executor(StrawberryGraphQLCoreExecutionContext):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        # Keyed by the selection's identity, so an entry keeps its selection alive.
        self._readers: dict[tuple[GraphQLObjectType, int], tuple[object, Reader | None]] = {}

    def build_per_event_executor(self, payload: Any) -> Any:
        """Each event collects its selections anew, so shared caches would grow for ever."""
        executor: Any = super().build_per_event_executor(payload)
        executor._readers, executor._relevant_sub_fields = {}, {}
        return executor

    def execute_field(
        self,
        parent_type: GraphQLObjectType,
        source: Any,
        field_details_list: FieldDetailsList,
        path: Path,
        position_context: Any,
    ) -> Any:
        if read := self._reader(parent_type, field_details_list):
            try:
                return read(source)
            except Exception:
                pass
        return super().execute_field(
            parent_type, source, field_details_list, path, position_context
        )

    def _reader(self, parent: GraphQLObjectType, selection: FieldDetailsList) -> Reader | None:
        key = (parent, id(selection))
        if key not in self._readers:
            self._readers[key] = (selection, self._compile(parent, selection))
        return self._readers[key][1]

    def _compile(self, parent: GraphQLObjectType, selection: FieldDetailsList) -> Reader | None:
        name = selection[0].node.name.value
        if name == "__typename":
            return lambda _: parent.name
        field = parent.fields.get(name)
        if field and (get := _getter(field)) and (done := self._completer(field.type, selection)):
            return _reading(get, done, isinstance(field.type, GraphQLNonNull))
        return None

    def _completer(self, kind: GraphQLOutputType, selection: FieldDetailsList) -> Reader | None:
        """For a value that is not null."""
        if isinstance(kind, GraphQLNonNull):
            return self._completer(kind.of_type, selection)
        if isinstance(kind, GraphQLList):
            item = self._completer(kind.of_type, selection)
            return item and _listing(item)
        if isinstance(kind, GraphQLObjectType):
            return self._object(kind, selection)
        return kind.coerce_output_value if is_leaf_type(kind) else None

    def _object(self, kind: GraphQLObjectType, selection: FieldDetailsList) -> Reader | None:
        readers = []
        for name, inner in self.collect_subfields(kind, selection).grouped_field_set.items():
            if (read := self._reader(kind, inner)) is None:
                return None
            readers.append((name, read))
        return lambda source: {name: read(source) for name, read in readers}


def _getter(field: GraphQLField) -> Reader | None:
    definition = field.extensions.get(_DEFINITION)
    if definition is None or definition.extensions or definition.is_subscription:
        return None
    resolver = definition.base_resolver
    if resolver is None:
        return attrgetter(definition.python_name)
    takes_only_self = list(resolver.signature.parameters) == ["self"]
    return resolver.wrapped_func if takes_only_self and not resolver.is_async else None


def _reading(get: Reader, complete: Reader, required: bool) -> Reader:
    def read(source: Any) -> Any:
        value = get(source)
        if value is not None:
            return complete(value)
        if required:
            raise TypeError
        return None

    return read


def _listing(complete: Reader) -> Reader:
    def read(items: Any) -> list[Any]:
        if not isinstance(items, list | tuple):
            raise TypeError
        completed = [complete(item) for item in items if item is not None]
        if len(completed) < len(items):
            raise TypeError
        return completed

    return read
