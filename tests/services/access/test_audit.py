from tests import shop

LOG = """query($filter: AuditFilterInput, $first: Int, $after: String) {
    auditLog(filter: $filter, first: $first, after: $after) {
        nodes { action detail actor { name } key { name } subject { id } }
        pageInfo { endCursor }
    }
}"""


def actions(api, **only):
    return [each["action"] for each in api.query(LOG, filter=only)["auditLog"]["nodes"]]


def test_the_log_says_who_decided_published_and_exported(api, model_server):
    opened, builder = shop.open_shop(api, model_server), api.as_role("builder")
    builder.do("suggestionAccept", id=shop.propose(api, opened.agent))
    builder.do("agentPublish", id=opened.agent)
    builder.do("datasetExport", id=opened.dataset, format="CSV")

    only = {"member": builder.caller.member_id}
    logged = {each["action"]: each for each in api.query(LOG, filter=only)["auditLog"]["nodes"]}

    assert {"dataset.exported", "suggestion.accepted"} < logged.keys()
    assert logged["agent.published"] == {
        "action": "agent.published",
        "detail": "v2",
        "actor": {"name": "builder"},
        "key": {"name": "builder"},
        "subject": {"id": opened.agent},
    }


def test_the_log_is_filtered_and_paged(api):
    key = api.as_role("viewer").caller.key_id
    api.do("organisationRename", name="Shop")
    api.do("keyRevoke", id=key)

    assert actions(api, action="key") == actions(api, subject=key) == ["key.revoked", "key.created"]
    assert actions(api, action="key.created") == ["key.created"]
    assert actions(api, action="%") == actions(api, action="ke") == []
    assert (
        actions(api, since="2100-01-01T00:00:00Z")
        == actions(api, until="2001-01-01T00:00:00Z")
        == []
    )
    assert len(actions(api, since="2001-01-01T00:00:00Z", until="2100-01-01T00:00:00Z")) == 3
    after = api.query(LOG, first=2)["auditLog"]["pageInfo"]["endCursor"]
    (last,) = api.query(LOG, after=after)["auditLog"]["nodes"]
    assert last["action"] == "key.created"
