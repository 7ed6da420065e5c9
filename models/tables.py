"""Every table, for migrations."""

from typing import Any

from sqlmodel import SQLModel

import models
from models import fulltext
from models.discovery import modules_of

modules_of(models)
metadata = SQLModel.metadata


def is_described(name: str | None, kind: str, parents: Any) -> bool:
    """Alembic's `include_name`: no table class describes what the migration makes by hand."""
    if parents.get("table_name") == "run":
        return name not in ("kind", "ix_run_kind")
    return not (kind == "table" and (name or "").startswith(fulltext.TABLE))
