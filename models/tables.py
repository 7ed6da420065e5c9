"""Every table, for migrations."""

from sqlmodel import SQLModel

import models
from models.discovery import modules_of

modules_of(models)
metadata = SQLModel.metadata
