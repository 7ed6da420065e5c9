"""What retention leaves behind, so that a later erasure still finds the text of a deleted run."""

from enum import StrEnum

from sqlmodel import Field, SQLModel

from models.columns import choice, reference


class Part(StrEnum):
    ASKED = "asked"
    COMMENTED = "commented"
    RATED = "rated"


class Trail(SQLModel, table=True):
    """A person's part in an expired run from which something was derived."""

    __tablename__ = "expired_run_trail"

    person: str = Field(primary_key=True)
    """The fingerprint of their name within the organisation."""
    run_id: str = Field(primary_key=True)
    part: Part = choice(Part, primary_key=True)
    organisation_id: str = reference("organisation")
