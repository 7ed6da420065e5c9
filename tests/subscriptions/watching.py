"""Things to watch, and ways to change them."""

from models.access import ApiKey, Member
from services.access.callers import access_changed, authenticate_key

WATCH = """subscription($id: ID!, $after: String) {
    agentChanged(id: $id, after: $after) { cursor kind agent { name } }
}"""
WATCH_ALL = """subscription($after: String) {
    organisationChanged(after: $after) { kind topic subjectId }
}"""


def new_agent(api, name="shop"):
    profile = {"provider": "openai", "model": "made-up", "inputPrice": "1", "outputPrice": "1"}
    api.attempt("modelProfileSave", name="main", profile=profile)
    return api.do("agentCreate", "agent { id }", name=name, spec={"model": "main"})["id"]


def cursor(api):
    return api.query("{ cursor }")["cursor"]


def emit(api, topic, *kinds, subject=None):
    with api.store.writing(api.caller) as tx:
        for kind in kinds:
            tx.emit(topic, kind, subject)


def caller_for(api, key):
    with api.store.reading(None) as tx:
        return authenticate_key(tx, key)


def change_access(api, table, row_id, **values):
    with api.store.writing(api.caller) as tx:
        tx.db.get_one(table, row_id).sqlmodel_update(values)
        access_changed(tx)


def change_key(api, key, **values):
    change_access(api, ApiKey, caller_for(api, key).key_id, **values)


def change_member(api, key, **values):
    change_access(api, Member, caller_for(api, key).member_id, **values)
