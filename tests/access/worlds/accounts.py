import asyncio

from rules.accounts import Newcomer
from services.access.invitations import accept_invitation

NEEDS = ["shop"]
OPEN = {"viewer", "cursor", "keyCreate"}
VARIES = {"cursor"}


def seed(side):
    members = side.api.query("{ members { nodes { id role } } }")["members"]["nodes"]
    operator = next(each["id"] for each in members if each["role"] == "OPERATOR")
    side.api.do("resourceGrantSet", id=side.dataset, member=operator, level="READ")
    if side.shared:
        side.api.do("invitationCreate", email=side.for_admins("@example.com"), role="BUILDER")
        side.api.do("keyCreate", name=side.for_admins("'s script"))
        _add_person(side)


def _add_person(side):
    link = side.api.do(
        "invitationCreate", "link", email=side.for_admins("@a.example"), role="MEMBER"
    )
    given = Newcomer(name="Ann", password=side.secret("-password"))
    asyncio.run(accept_invitation(side.api.store, link.partition("#token=")[2], given, "seed"))
