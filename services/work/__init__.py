"""Transactions, the event log and the job outbox."""
