from sqlmodel import select

from models.work import Event
from services.access.callers import ACCESS_CHANGED, still_valid
from services.access.resources import resource_tables
from tests.access.documents import SCHEMA
from tests.services.access.team import new_agent, outcome


def test_every_kind_of_resource_has_the_interface():
    kinds = {table.__name__ for table in resource_tables().values()}

    assert {kind.name for kind in SCHEMA.get_possible_types(SCHEMA.get_type("Resource"))} == kinds


def test_only_an_admin_or_an_owner_who_may_edit_changes_who_has_access(api):
    owner, builder, grantee, admin = map(api.as_role, ("member", "builder", "member", "admin"))
    agent = new_agent(api, owner=owner)
    owner.do("resourceGrantSet", id=agent, member=grantee.caller.member_id, level="EDIT")

    for them in (builder, grantee):
        me = them.caller.member_id
        assert them.node(agent, "Resource", "canShare") == {"canShare": False}
        assert outcome(them, "resourceTransfer", id=agent, member=me) == "FORBIDDEN"
        assert outcome(them, "resourceVisibilitySet", id=agent, visibility="PRIVATE") == "FORBIDDEN"
    assert outcome(admin, "resourceVisibilitySet", id=agent, visibility="PRIVATE") is None


def test_an_owner_cannot_keep_editing_through_a_grant_to_themselves(api):
    owner = api.as_role("member")
    agent, me = new_agent(api, owner=owner), owner.caller.member_id

    assert outcome(owner, "resourceGrantSet", id=agent, member=me, level="EDIT") == "FORBIDDEN"


def test_others_grants_are_shown_only_to_those_who_share(api):
    agent, first, second = new_agent(api), api.as_role("viewer"), api.as_role("member")
    api.do("resourceGrantSet", id=agent, member=first.caller.member_id, level="READ")
    api.do("resourceGrantSet", id=agent, member=first.caller.member_id, level="USE")
    api.do("resourceGrantSet", id=agent, member=second.caller.member_id, level="EDIT")

    def seen_by(them):
        grants = them.node(agent, "Resource", "grants { level member { name } }")["grants"]
        return [(each["member"]["name"], each["level"]) for each in grants]

    assert seen_by(api) == [("viewer", "USE"), ("member", "EDIT")]
    assert seen_by(first) == [("viewer", "USE")]


def test_handing_a_private_resource_on_gives_up_the_sight_of_it(api):
    owner, heir = api.as_role("member"), api.as_role("member")
    agent = new_agent(api, "mine", "PRIVATE", owner)

    left = owner.do("resourceTransfer", "resource { id }", id=agent, member=heir.caller.member_id)

    assert left is None
    assert heir.node(agent, "Resource", "owner { id }") == {"owner": {"id": heir.caller.member_id}}


def test_every_change_of_access_is_an_event_and_an_audit_entry(api):
    agent, them = new_agent(api), api.as_role("viewer").caller
    changes = {
        "resource.visibility_set": ("resourceVisibilitySet", {"visibility": "PRIVATE"}),
        "resource.granted": ("resourceGrantSet", {"member": them.member_id, "level": "USE"}),
        "resource.grant_removed": ("resourceGrantRemove", {"member": them.member_id}),
        "resource.transferred": ("resourceTransfer", {"member": them.member_id}),
        "member.changed": ("memberUpdate", {"id": them.member_id, "role": "MEMBER"}),
        "key.revoked": ("keyRevoke", {"id": them.key_id}),
        "member.removed": ("memberRemove", {"id": them.member_id}),
    }

    for number, (action, (mutation, arguments)) in enumerate(changes.items(), 1):
        api.do(mutation, **{"id": agent} | arguments)

        with api.store.reading(None) as tx:
            topics = tx.db.exec(select(Event.topic).where(Event.kind == ACCESS_CHANGED)).all()
        assert topics == [them.organisation_id] * number
        log = api.query("{ auditLog(first: 1) { nodes { action } } }")["auditLog"]
        assert log["nodes"] == [{"action": action}]


def test_callers_are_brought_up_to_date_in_bulk(api):
    same, raised, revoked = (api.as_role("viewer").caller for _ in range(3))
    api.do("memberUpdate", id=raised.member_id, role="BUILDER")
    api.do("keyRevoke", id=revoked.key_id)

    with api.store.reading(None) as tx:
        present = still_valid(tx, [api.caller, same, raised, revoked])

    assert (present[api.caller], present[same], present[revoked]) == (api.caller, same, None)
    assert present[raised].role == "builder"
