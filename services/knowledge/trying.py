"""A search that a person makes by hand."""

from llm.messages import ProviderError
from models.knowledge import KnowledgeBase
from models.spending import Purpose
from rules.errors import ErrorCode, Refusal, conflict
from rules.knowledge import Found
from rules.permissions import Caller, Permission
from services.access.policy import require
from services.knowledge.search import Searchable, prepare, search
from services.spending.caps import Account
from services.spending.gateway import Gateway
from services.spending.meter import Meter, OutOfBudget
from services.work.execution import Halt
from services.work.store import Store
from services.work.transaction import Tx


async def search_base(
    store: Store, caller: Caller, base_id: str, query: str, limit: int, filters: object
) -> Found:
    """Embedding the query at a provider counts against the organisation's budget."""
    searchable = await store.read(caller, _prepare, base_id)
    if not searchable.paid:
        return await search(store, searchable, query, limit, filters)
    account = Account(caller.organisation_id, None, Purpose.PRODUCTION)
    try:
        async with Meter(store, account, lambda tx, results: None, None) as meter:
            return await search(store, searchable, query, limit, filters, (), Gateway(meter, 1))
    except OutOfBudget as error:
        raise Refusal(ErrorCode.OVER_BUDGET, str(error)) from None
    except (Halt, ProviderError) as error:
        raise conflict(f"The query could not be embedded. {error}") from None


def _prepare(tx: Tx, base_id: str) -> Searchable:
    return prepare(tx, [require(tx, KnowledgeBase, base_id, Permission.RUN).name])
