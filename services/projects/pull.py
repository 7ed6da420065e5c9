"""Which drafts to write back into a project's file."""

from collections.abc import Mapping

from models.agents import Agent
from rules.errors import conflict
from rules.permissions import Permission
from rules.spec import Spec
from services.access.policy import find_named, require
from services.agents.versions import list_versions
from services.work.transaction import Tx


def drafts_to_pull(tx: Tx, in_file: Mapping[str, Spec], force: bool = False) -> dict[str, Spec]:
    """The drafts that are ahead of the file, which are then noted as matching it.

    Write the file within this transaction. Without `force`, no edit of the file is overwritten.
    """
    drafts = {}
    for name, spec in in_file.items():
        if not (found := find_named(tx, Agent, name)):
            continue
        agent = require(tx, Agent, found.id, Permission.EDIT)
        if agent.draft != spec and not force and _edited_in_file(tx, agent, spec):
            if agent.draft.fingerprint() == agent.applied:
                continue
            raise conflict(
                f"'{name}' was changed both in the file and in Redraft. Keep the file's with "
                "`redraft apply --force`, or Redraft's with `redraft pull --force`."
            )
        agent.applied = agent.draft.fingerprint()
        drafts[name] = agent.draft
    return drafts


def _edited_in_file(tx: Tx, agent: Agent, spec: Spec) -> bool:
    """Whether the file holds a spec that Redraft could not give back."""
    if spec.fingerprint() == agent.applied:
        return False
    return all(version.spec != spec for version in list_versions(tx, agent.id).all(tx))
