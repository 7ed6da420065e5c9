from graphql import (
    build_schema,
    find_breaking_changes,
    is_input_object_type,
    is_interface_type,
    is_object_type,
)

from tests.support import ROOT
from web.graphql_schema import schema


def test_the_committed_schema_is_the_served_one():
    assert (ROOT / "schema/schema.graphql").read_text() == f"{schema}\n", "run `make schema`"


def test_a_client_of_the_fixed_core_works_with_the_served_schema():
    core = build_schema((ROOT / "tests/schema/core.graphql").read_text())

    assert [each.description for each in find_breaking_changes(core, schema._schema)] == []


def test_every_field_has_a_description():
    bare = [
        f"{name}.{field_name}"
        for name, kind in schema._schema.type_map.items()
        if not name.startswith("__")
        and (is_object_type(kind) or is_interface_type(kind) or is_input_object_type(kind))
        for field_name, field in kind.fields.items()
        if not field.description
    ]

    assert bare == []
