"""Agents, and keys to reach them with."""

from services.access.callers import authenticate_key
from tests.support import Api

PROFILE = {"provider": "openai", "model": "made-up", "inputPrice": "1", "outputPrice": "1"}


def new_agent(api, name="shop", visibility="ORGANISATION", owner=None):
    api.do("modelProfileSave", name="main", profile=PROFILE)
    spec = {"model": "main", "instructions": "Be brief."}
    agent = api.do("agentCreate", "agent { id }", name=name, spec=spec)["id"]
    api.do("resourceVisibilitySet", id=agent, visibility=visibility)
    if owner:
        api.do("resourceTransfer", id=agent, member=owner.caller.member_id)
    return agent


def with_key(api, secret):
    """None if the key does not work."""
    with api.store.reading(None) as tx:
        caller = authenticate_key(tx, secret)
    return caller and Api(api.store, caller)


def narrowed(api, **limits):
    return with_key(api, api.do("keyCreate", "secret", name="narrow", limits=limits))


def code_of(api, query, /, **variables):
    """How a query is refused, or None."""
    errors = api.execute(query, **variables).errors
    return errors[0].original_error.code if errors else None


def outcome(api, mutation, /, **arguments):
    errors = api.attempt(mutation, **arguments)["userErrors"]
    return errors[0]["code"] if errors else None
