"""Strawberry types, inputs, payloads and the loaders behind their fields."""
