"""The guided path from evidence to a proven change."""
