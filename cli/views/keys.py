"""API keys, without their secrets."""

from cli.output import out
from models.access import ApiKey, Member
from services.access.keys import key_state


def key_json(key: ApiKey, member: Member) -> dict[str, object]:
    return {
        "id": key.id,
        "name": key.name,
        "hint": key.hint,
        "member": member.name,
        "role": member.role,
        "state": key_state(key),
        "permissions": key.only_permissions,
        "resource": key.only_resource,
        "expires_at": key.expires_at,
    }


def show_keys(keys: list[tuple[ApiKey, Member]]) -> None:
    if not keys:
        out.say("There are no keys. `redraft key create --role ROLE` makes one.")
    for key, member in keys:
        facts = [key_state(key), member.role if member.is_program else f"acts as {member.name}"]
        if key.only_permissions:
            facts.append(f"only {' and '.join(key.only_permissions)}")
        if key.only_resource:
            facts.append(f"only on {key.only_resource}")
        if key.expires_at:
            facts.append(f"until {key.expires_at:%Y-%m-%d %H:%M} UTC")
        out.say((key.id, "dim"), f"  {key.hint}…  ", (key.name, "bold"), f"  {', '.join(facts)}")
