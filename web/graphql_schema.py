"""The executable schema."""

import strawberry

from resolvers.roots import Mutation, Query

schema = strawberry.Schema(Query, Mutation)
