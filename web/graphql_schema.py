"""The executable schema."""

import strawberry

from resolvers.roots import Mutation, Query
from subscriptions.roots import Subscription
from web.execution import Executor

schema = strawberry.Schema(Query, Mutation, Subscription, execution_context_class=Executor)
