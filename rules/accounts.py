"""What people type about their account, and who may give which role."""

from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from rules.permissions import Role
from rules.values import Value


def _address(text: str) -> str:
    name, at, domain = text.partition("@")
    if not (name and at and domain) or "@" in domain or " " in text or not text.isprintable():
        raise ValueError("this is not an e-mail address")
    return text


def _one_line(text: str) -> str:
    if len(text.splitlines()) > 1:
        raise ValueError("use one line")
    return text


Email = Annotated[
    str,
    StringConstraints(strip_whitespace=True, to_lower=True, max_length=254),
    AfterValidator(_address),
]
Label = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=100),
    AfterValidator(_one_line),
]
Password = Annotated[str, Field(max_length=1000, repr=False)]
ChosenPassword = Annotated[str, Field(min_length=12, max_length=1000, repr=False)]


class Labelled(Value):
    name: Label


class Addressed(Value):
    email: Email


class NewPassword(Value):
    password: ChosenPassword


class Credentials(Addressed):
    password: Password


class Newcomer(NewPassword):
    """With an address that has an account already, the password is that account's."""

    name: Label


class FirstOwner(Newcomer, Addressed):
    organisation: Label | None = None


def may_assign(actor: Role, role: Role) -> bool:
    """Whether an actor may give this role, or change someone who has it."""
    return actor is Role.OWNER or (actor is Role.ADMIN and role is not Role.OWNER)
