"""What erasing a person removes."""

import strawberry
from strawberry.scalars import JSON

from schema.payloads import Payload, result
from schema.views import View, field
from services.erasure import people


@strawberry.type(description="What is stored of one person, and goes when they are erased.")
class Erasure(View[people.Erasure]):
    runs: int = field("Their runs.")
    ratings: int = field("Their ratings, on any run.")
    cases: int = field("The cases made from their runs, and from runs that they commented on.")
    test_answers: int = field("The answers to those cases.")
    withdrawn: int = field("Unaccepted suggestions and drafts by helpers that read their words.")
    accepted: list[strawberry.ID] = field(
        "Such changes that a person accepted. They stay as they are, so read them."
    )


@strawberry.type(description="The result of erasing a person.")
class ErasurePayload(Payload):
    erasure: Erasure | None = result("What was removed.")


@strawberry.type(description="The result of exporting a person's data.")
class PersonExportPayload(Payload):
    data: JSON | None = result("Their runs, ratings, notes and cases.")
