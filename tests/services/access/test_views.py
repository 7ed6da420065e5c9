"""What a client needs to keep its views whole and current."""

import pytest
from graphql import get_named_type, is_leaf_type, is_non_null_type, is_required_argument

from rules.errors import Refusal
from services.work.events import events_after
from tests import shop
from tests.access.documents import SCHEMA
from tests.services.access.team import new_agent
from tests.services.evals.running import evaluate


def never_null(kind):
    for name, field in SCHEMA.get_type(kind).fields.items():
        plain = not any(map(is_required_argument, field.args.values()))
        if is_non_null_type(field.type) and plain:
            yield (name if is_leaf_type(get_named_type(field.type)) else f"{name} {{ __typename }}")


def test_no_field_that_a_viewer_may_not_read_takes_its_parent_with_it(api, model_server):
    opened, viewer = shop.open_shop(api, model_server), api.as_role("viewer")
    run = evaluate(api, opened.dataset)["id"]

    for kind, node in (("Agent", opened.agent), ("Dataset", opened.dataset), ("EvalRun", run)):
        assert viewer.node(node, kind, " ".join(never_null(kind)))["id"] == node
    listed = viewer.node(opened.agent, "Agent", "runs { totalCount nodes { id } }")
    assert listed["runs"] == {"totalCount": 0, "nodes": []}


def test_keys_invitations_and_the_organisations_name_are_announced(api):
    key = api.do("keyCreate", "key { id }", name="laptop")["id"]
    api.do("keyRevoke", id=key)
    invited = api.do("invitationCreate", "invitation { id }", email="a@example.com", role="VIEWER")
    api.do("invitationRevoke", **invited)
    api.do("organisationRename", name="Shop")

    with api.store.reading(None) as tx:
        kinds = {e.kind for e in events_after(tx, 0, 100) if e.topic == api.caller.organisation_id}
    changes = {
        f"{noun}.{verb}" for noun in ("key", "invitation") for verb in ("created", "revoked")
    }
    assert kinds >= {*changes, "organisation.renamed"}


def test_a_mistyped_name_is_answered_with_the_nearest_that_the_caller_sees(api):
    new_agent(api, "support", "PRIVATE")
    query = '{ agent(name: "suport") { id } }'

    with pytest.raises(Refusal, match=r"Did you mean 'support'\?"):
        api.query(query)
    with pytest.raises(Refusal, match=r"was not found\.$"):
        api.as_role("viewer").query(query)
