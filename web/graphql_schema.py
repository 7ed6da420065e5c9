"""The executable schema."""

import strawberry

from resolvers.roots import Mutation, Query
from subscriptions.roots import Subscription

schema = strawberry.Schema(Query, Mutation, Subscription)
