"""Model profiles, budgets, the ledger, and the gateway that makes every model call."""
