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
