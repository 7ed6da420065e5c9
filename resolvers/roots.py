"""The roots, gathered from the `Queries` and `Mutations` of every module in this folder."""

import strawberry

import resolvers
import schema
from models.discovery import modules_of


def _root(name: str, part: str, description: str) -> type:
    parts = tuple(getattr(each, part) for each in modules_of(resolvers) if hasattr(each, part))
    return strawberry.type(type(name, parts, {}), description=description)


modules_of(schema)  # so that every `extends` has run
Query = _root("Query", "Queries", "Everything that can be read.")
Mutation = _root("Mutation", "Mutations", "Every change. A refusal comes as `userErrors`.")
