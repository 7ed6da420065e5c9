"""Events, sent to other programs as Standard Webhooks."""
