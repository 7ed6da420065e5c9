"""The audit log."""

import strawberry

from schema.audit import AuditEntry, AuditFilterInput
from schema.connections import Connection, connect
from schema.context import Info
from schema.views import given, resolved
from services.access.audit import AuditFilter, list_audit


@strawberry.type
class Queries:
    @resolved("Who did what, newest first. It needs `audit:view`.")
    async def audit_log(
        self,
        info: Info,
        filter: AuditFilterInput | None = None,
        first: int | None = None,
        after: str | None = None,
    ) -> Connection[AuditEntry] | None:
        only = AuditFilter(**given(filter) or {})
        return await connect(info, AuditEntry.of, lambda tx: list_audit(tx, only), first, after)
