"""Selections and arguments, generated from the schema's types."""

import json

from graphql import (
    get_named_type,
    get_nullable_type,
    is_abstract_type,
    is_enum_type,
    is_input_object_type,
    is_leaf_type,
    is_list_type,
    is_required_argument,
)

from web.graphql_schema import schema as executable

SCHEMA = executable._schema
SLOT = "?"
"""Stands for an id that is still to be chosen."""

_SCALARS = {"ID": SLOT, "Int": 1, "Float": 1, "Boolean": False, "Decimal": "1", "JSON": {}}
_SCALARS["DateTime"] = "2100-01-01T00:00:00+00:00"


def is_node(kind):
    return SCHEMA.get_type("Node") in getattr(kind, "interfaces", ())


def sample(kind):
    kind = get_nullable_type(kind)
    if is_list_type(kind):
        return [sample(kind.of_type)]
    if is_input_object_type(kind):
        return required(kind.fields)
    return next(iter(kind.values)) if is_enum_type(kind) else _SCALARS.get(kind.name, "walked")


def required(arguments):
    return {
        name: sample(each.type) for name, each in arguments.items() if is_required_argument(each)
    }


def variants(arguments, depth=2):
    """The required arguments alone, and then with each optional id in turn."""
    yield (base := required(arguments))
    for name, each in arguments.items():
        kind = get_nullable_type(each.type)
        if get_named_type(kind).name == "ID" and name not in base:
            yield base | {name: sample(kind)}
        elif depth and is_input_object_type(kind):
            yield from (
                base | {name: inner} for inner in list(variants(kind.fields, depth - 1))[1:]
            )


def literal(value, kind):
    kind = get_nullable_type(kind)
    if isinstance(value, list):
        return f"[{', '.join(literal(item, kind.of_type) for item in value)}]"
    if isinstance(value, dict):
        parts = (f"{key}: {literal(item, kind.fields[key].type)}" for key, item in value.items())
        return f"{{{', '.join(parts)}}}"
    return value if is_enum_type(kind) else json.dumps(value)


def fields_of(kind, arguments_for, path=()):
    """One selection for each field of an object type, and for each way of calling it."""
    for name, field in kind.fields.items():
        target = get_named_type(field.type)
        if target in path:
            continue
        below = selection(target, arguments_for, (*path, kind))
        for number, given in enumerate(arguments_for(kind, name)):
            passed = ", ".join(f"{k}: {literal(v, field.args[k].type)}" for k, v in given.items())
            alias = f"{name}_{number}: " if number else ""
            yield f"{alias}{name}{f'({passed})' if passed else ''} {below}"


def selection(kind, arguments_for, path=()):
    """Everything, down to the next node. That is walked by itself, through `node`."""
    if is_leaf_type(kind):
        return ""
    if is_abstract_type(kind):
        kinds = (each for each in SCHEMA.get_possible_types(kind) if each not in path)
        parts = (f"... on {each} {selection(each, arguments_for, path)}" for each in kinds)
    else:
        parts = ["nodeId: id"] if is_node(kind) else fields_of(kind, arguments_for, path)
    return f"{{ __typename {' '.join(parts)} }}"


def operation(root, name, arguments, below):
    declared = ", ".join(f"${key}: {root.fields[name].args[key].type}" for key in arguments)
    passed = ", ".join(f"{key}: ${key}" for key in arguments)
    head, call = (f"({declared})", f"({passed})") if arguments else ("", "")
    return f"{root.name.lower()}{head} {{ {name}{call} {below} }}"


def reachable(root):
    """The names of the object types that can appear below a root."""
    found, waiting = set(), [root]
    while waiting:
        kind = waiting.pop()
        if kind not in found and not is_leaf_type(kind):
            found.add(kind)
            waiting += (get_named_type(each.type) for each in getattr(kind, "fields", {}).values())
            waiting += SCHEMA.get_possible_types(kind) if is_abstract_type(kind) else ()
    return {kind.name for kind in found - {root} if not is_abstract_type(kind)}
