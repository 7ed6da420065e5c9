"""Roles and grants as sets of permissions."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, StrEnum


class Role(StrEnum):
    OWNER = "owner"
    ADMIN = "admin"
    BUILDER = "builder"
    OPERATOR = "operator"
    MEMBER = "member"
    VIEWER = "viewer"


class Permission(StrEnum):
    VIEW = "resources:view"
    RUN = "resources:run"
    CREATE = "resources:create"
    EDIT = "resources:edit"
    PUBLISH = "resources:publish"
    RUNS_RECORD = "runs:record"
    RUNS_VIEW = "runs:view"
    ASSISTANT_USE = "assistant:use"
    CONNECTIONS_MANAGE = "connections:manage"
    APPROVALS_DECIDE = "approvals:decide"
    MEMBERS_MANAGE = "members:manage"
    BUDGETS_MANAGE = "budgets:manage"
    AUDIT_VIEW = "audit:view"
    PROMOTIONS_OVERRIDE = "promotions:override"
    REPORTS_MANAGE = "reports:manage"


class Reach(IntEnum):
    """Which resources a permission covers. Each includes the one before."""

    NONE = 0
    OWN = 1
    SHARED = 2
    ALL = 3


class Visibility(StrEnum):
    PRIVATE = "private"
    ORGANISATION = "organisation"


class GrantLevel(StrEnum):
    READ = "read"
    USE = "use"
    EDIT = "edit"


_P = Permission
_USE = (_P.VIEW, _P.RUN, _P.RUNS_RECORD)
_ASSIST = (_P.RUNS_VIEW, _P.ASSISTANT_USE)

ROLES: dict[Role, dict[Permission, Reach]] = {
    Role.OWNER: dict.fromkeys(Permission, Reach.ALL),
    Role.ADMIN: dict.fromkeys(Permission, Reach.ALL),
    Role.BUILDER: dict.fromkeys((*_USE, *_ASSIST, _P.CREATE, _P.CONNECTIONS_MANAGE), Reach.ALL)
    | dict.fromkeys((_P.EDIT, _P.PUBLISH), Reach.SHARED),
    Role.OPERATOR: dict.fromkeys((*_USE, *_ASSIST, _P.APPROVALS_DECIDE), Reach.ALL),
    Role.MEMBER: dict.fromkeys(_USE, Reach.SHARED)
    | dict.fromkeys((_P.EDIT, *_ASSIST), Reach.OWN)
    | {_P.CREATE: Reach.ALL},
    Role.VIEWER: {_P.VIEW: Reach.SHARED} | dict.fromkeys(_ASSIST, Reach.OWN),
}

GRANTS: dict[GrantLevel, tuple[Permission, ...]] = {
    GrantLevel.READ: (_P.VIEW,),
    GrantLevel.USE: _USE,
    GrantLevel.EDIT: (*_USE, _P.EDIT, *_ASSIST),
}

ON_RESOURCES = (*GRANTS[GrantLevel.EDIT], _P.PUBLISH)
"""The permissions that can differ from one resource to the next."""


@dataclass(frozen=True, slots=True)
class Caller:
    organisation_id: str
    member_id: str
    role: Role
    knowledge_admin: bool = False
    key_id: str | None = None
    only_permissions: frozenset[Permission] | None = None
    """What a narrowed key is limited to."""
    only_resource: str | None = None
    sign_in_id: str | None = None
    valid_until: datetime | None = None
    """When the key or the sign-in expires. No event marks that moment."""

    @property
    def grantee_id(self) -> str:
        """Whose resources and grants count."""
        return self.member_id

    @property
    def narrowed(self) -> bool:
        return self.only_permissions is not None or self.only_resource is not None

    @property
    def is_admin(self) -> bool:
        return self.role in (Role.OWNER, Role.ADMIN)

    def within_key(self, permission: Permission) -> bool:
        return self.only_permissions is None or permission in self.only_permissions

    def reach(self, permission: Permission) -> Reach:
        """How far the role carries a permission, grants aside."""
        if not self.within_key(permission):
            return Reach.NONE
        if permission is Permission.REPORTS_MANAGE and self.knowledge_admin:
            return Reach.ALL
        return ROLES[self.role].get(permission, Reach.NONE)

    def holds(self, permission: Permission) -> bool:
        """Whether the permission holds for the whole organisation."""
        return self.only_resource is None and self.reach(permission) is Reach.ALL
