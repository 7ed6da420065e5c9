"""Single provider calls, prices, helper prompts and the local model."""
