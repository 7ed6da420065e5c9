"""Tells those who may decide that a run waits for approval."""

from sqlmodel import col, select

from models.access import Member
from models.agents import Agent
from rules.notifications import NotificationKind
from rules.permissions import ROLES, Permission
from services.notifications.sending import notify
from services.runs.approvals import RunParked
from services.work.transaction import Tx

_DECIDING = [role for role, given in ROLES.items() if Permission.APPROVALS_DECIDE in given]


def tell_deciders(tx: Tx, parked: RunParked) -> None:
    agent, first = tx.db.get_one(Agent, parked.run.agent_id), parked.approvals[0]
    tools = ", ".join(dict.fromkeys(approval.tool for approval in parked.approvals))
    title = f"{agent.name} waits for approval to call {tools}."
    here = Member.organisation_id == agent.organisation_id, col(Member.role).in_(_DECIDING)
    for member_id in tx.db.exec(select(Member.id).where(*here)).all():
        notify(
            tx, member_id, NotificationKind.APPROVAL_WAITING, first.id, agent.id, title, first.id
        )
