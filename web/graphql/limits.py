"""Refuses an operation that is too deep or too costly, before any of it runs."""

from typing import Any, NamedTuple

import graphql
from graphql import (
    Executor,
    FieldNode,
    FragmentSpreadNode,
    InlineFragmentNode,
    SelectionNode,
    SelectionSetNode,
)

from schema.errors import Rejection
from services.work.paging import DEFAULT_PAGE, MAX_PAGE

MAX_DEPTH = 20
MAX_ALIASES = 1_000
MAX_COST = 1_000_000
MAX_IDS = 10_000
MAX_SOUGHT = 10_000
"""Like `MAX_IDS`, within what both databases take in one statement."""

PAGE_COST = 100
"""A page takes a statement of its own, which a plain field does not."""
LIST_LENGTH = 3
"""What a list without pages is taken to hold."""
INTROSPECTION_LIST_LENGTH = 15


class Size(NamedTuple):
    depth: int
    aliases: int
    cost: int


def check_limits(executor: Executor[Any]) -> None:
    operation = executor.operation
    root = executor.schema.get_root_type(operation.operation)
    size = _Measure(executor).of_set(operation.selection_set, root, 1)
    if size.aliases > MAX_ALIASES:
        raise Rejection("TOO_MANY_ALIASES", f"An operation has at most {MAX_ALIASES:,} aliases.")
    if size.depth > MAX_DEPTH:
        raise _too_deep()
    if size.cost > MAX_COST:
        why = f"This operation costs {size.cost:,}, and the limit is {MAX_COST:,}."
        raise Rejection("TOO_COSTLY", f"{why} Ask for smaller pages or fewer fields.")


def _too_deep() -> Rejection:
    return Rejection("TOO_DEEP", f"Fields may be nested at most {MAX_DEPTH} levels deep.")


class _Measure:
    """Measures each fragment once, so that fragments which repeat each other cannot stall it."""

    def __init__(self, executor: Executor[Any]) -> None:
        self.executor = executor
        self.fragments: dict[str, Size] = {}

    def of_set(self, selected: SelectionSetNode, parent: Any, nesting: int) -> Size:
        # Fragments count here, which bounds the recursion over a long chain of them.
        if nesting > 5 * MAX_DEPTH:
            raise _too_deep()
        sizes = [self._of(each, parent, nesting + 1) for each in selected.selections]
        depths, aliases, costs = zip(*sizes, strict=True)
        return Size(max(depths), sum(aliases), sum(costs))

    def _of(self, node: SelectionNode, parent: Any, nesting: int) -> Size:
        named = self.executor.schema.get_type
        if isinstance(node, FieldNode):
            return self._of_field(node, parent, nesting)
        if isinstance(node, InlineFragmentNode):
            on = named(node.type_condition.name.value) if node.type_condition else parent
            return self.of_set(node.selection_set, on, nesting)
        assert isinstance(node, FragmentSpreadNode)
        name = node.name.value
        if name not in self.fragments:
            fragment = self.executor.fragment_definitions[name]
            on = named(fragment.type_condition.name.value)
            self.fragments[name] = self.of_set(fragment.selection_set, on, nesting)
        return self.fragments[name]

    def _of_field(self, node: FieldNode, parent: Any, nesting: int) -> Size:
        aliases = 1 if node.alias else 0
        if node.arguments:
            self._check_arguments(node, parent)
        if not node.selection_set:
            return Size(1, aliases, 1)
        field = self.executor.schema.get_field(parent, node.name.value)
        assert field, "the document is valid"
        inner = self.of_set(node.selection_set, graphql.get_named_type(field.type), nesting)
        if "first" in field.args:
            cost = PAGE_COST + self._page_size(node) * inner.cost
        else:
            cost = 1 + _length(field, parent) * inner.cost
        return Size(inner.depth + 1, inner.aliases + aliases, cost)

    def _check_arguments(self, node: FieldNode, parent: Any) -> None:
        field = self.executor.schema.get_field(parent, node.name.value)
        assert field, "the document is valid"
        reads = parent is not self.executor.schema.mutation_type
        for argument in node.arguments or ():
            name = argument.name.value
            value = graphql.value_from_ast_untyped(
                argument.value, self.executor.variable_values.coerced
            )
            is_id = graphql.get_named_type(field.args[name].type).name == "ID"
            if is_id and isinstance(value, list) and len(value) > MAX_IDS:
                raise Rejection("INVALID", f"`{name}` takes at most {MAX_IDS:,} ids.")
            # A wording is shown as a diff, and may be as long as instructions.
            if reads and name != "wording" and _longest(value) > MAX_SOUGHT:
                raise Rejection("INVALID", f"`{name}` takes at most {MAX_SOUGHT:,} characters.")

    def _page_size(self, node: FieldNode) -> int:
        given = next((each.value for each in node.arguments or () if each.name.value == "first"), 0)
        if isinstance(given, graphql.VariableNode):
            size = self.executor.variable_values.coerced.get(given.name.value)
        else:
            size = int(given.value) if isinstance(given, graphql.IntValueNode) else None
        # The list itself refuses a size that is out of range, and says so more clearly.
        return min(max(size, 1), MAX_PAGE) if isinstance(size, int) else DEFAULT_PAGE


def _longest(value: Any) -> int:
    texts = value.values() if isinstance(value, dict) else [value]
    return max((len(text) for text in texts if isinstance(text, str)), default=0)


def _length(field: graphql.GraphQLField, parent: Any) -> int:
    is_list = graphql.is_list_type(graphql.get_nullable_type(field.type))
    if not is_list or parent.name.endswith("Connection"):
        return 1
    return INTROSPECTION_LIST_LENGTH if parent.name.startswith("__") else LIST_LENGTH
