from datetime import timedelta

import pytest

from models.access import ApiKey
from models.columns import now
from tests import shop
from tests.access.world import rows_of
from tests.services.access.team import narrowed, new_agent, outcome, with_key

RUNS = {"name": "runs.jsonl", "text": shop.jsonl(shop.CONVERSATIONS)}


def test_a_key_is_stored_as_a_hash_and_follows_its_members_role(api):
    them = api.as_role("builder")
    secret = them.do("keyCreate", "secret", name="script")

    api.do("memberUpdate", id=them.caller.member_id, role="VIEWER")

    assert with_key(api, secret).caller.role == "viewer"
    with api.store.reading(None) as tx:
        assert secret not in "".join(rows_of(tx))


def test_a_key_can_be_narrowed_to_recording_runs_for_one_agent(api):
    agent, other = new_agent(api), new_agent(api, "other")
    recorder = narrowed(api, permissions=["RUNS_RECORD"], resource=agent)

    assert outcome(recorder, "runsImport", agent=agent, file=RUNS) is None
    assert outcome(recorder, "runsImport", agent=other, file=RUNS) == "NOT_FOUND"
    assert outcome(recorder, "agentPublish", id=agent) == "NOT_FOUND"


def test_narrowing_gives_nothing_that_the_role_lacks(api):
    agent = new_agent(api)
    key = narrowed(api.as_role("viewer"), permissions=["VIEW", "PUBLISH"])

    assert outcome(key, "agentPublish", id=agent) == "FORBIDDEN"


def test_a_narrowed_key_gives_nobody_access(api):
    agent, them = new_agent(api), api.as_role("viewer").caller.member_id

    for key in (narrowed(api, resource=agent), narrowed(api, permissions=["VIEW", "EDIT"])):
        outcomes = {
            outcome(key, "keyCreate", name="wider"),
            outcome(key, "programCreate", name="wider", role="ADMIN"),
            outcome(key, "invitationCreate", email="a@example.com", role="ADMIN"),
            outcome(key, "memberUpdate", id=them, role="ADMIN"),
            outcome(key, "memberRemove", id=api.caller.member_id),
            outcome(key, "resourceGrantSet", id=agent, member=them, level="EDIT"),
            outcome(key, "organisationCreate", name="Mine"),
            outcome(key, "passwordChange", current="x", password="y" * 12),
        }
        assert outcomes == {"FORBIDDEN"}
        assert key.query("{ keys { totalCount } }")["keys"] == {"totalCount": 0}


def test_a_key_expires_and_cannot_make_one_that_outlives_it(api):
    until = now() + timedelta(hours=1)
    secret = api.do("keyCreate", "secret", name="brief", limits={"expiresAt": until.isoformat()})
    brief = with_key(api, secret)

    assert narrowed(brief).caller.valid_until == brief.caller.valid_until == until
    with api.store.writing(api.caller) as tx:
        tx.db.get_one(ApiKey, brief.caller.key_id).expires_at = now()
    assert with_key(api, secret) is None
    assert api.node(brief.caller.key_id, "ApiKey", "state") == {"state": "EXPIRED"}


@pytest.mark.parametrize(
    "limits",
    [
        {"permissions": []},
        {"permissions": ["MEMBERS_MANAGE"]},
        {"expiresAt": "2001-01-01T00:00:00Z"},
        {"expiresAt": "2100-01-01T00:00:00"},
        {"expiresAt": "9999-12-31T23:59:59-10:00"},
    ],
)
def test_limits_that_make_no_sense_are_refused(api, limits):
    assert outcome(api, "keyCreate", name="script", limits=limits) == "INVALID"


def test_a_programs_key_is_rotated_without_changing_who_it_is(api):
    old = api.do("programCreate", "secret key { id member { id } }", name="ci", role="BUILDER")
    program = old["key"]["member"]["id"]

    new = api.do("keyCreate", "secret", name="ci 2", program=program)
    api.do("keyRevoke", id=old["key"]["id"])

    assert with_key(api, old["secret"]) is None
    assert with_key(api, new).caller.member_id == program


def test_members_see_and_revoke_only_their_own_keys(api):
    builder, admin, owner = map(api.as_role, ("builder", "admin", "owner"))

    assert builder.query("{ keys { nodes { name } } }")["keys"]["nodes"] == [{"name": "builder"}]
    assert outcome(builder, "keyRevoke", id=admin.caller.key_id) == "NOT_FOUND"
    assert outcome(admin, "keyRevoke", id=owner.caller.key_id) == "FORBIDDEN"
    assert outcome(builder, "keyRevoke", id=builder.caller.key_id) is None
