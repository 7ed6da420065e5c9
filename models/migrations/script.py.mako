"""${message}"""

import sqlalchemy as sa
from alembic import op
% if not down_revision:

from models.migrations.fulltext import create_fulltext_index
from models.migrations.tallies import create_tallies
% endif

revision = ${repr(up_revision)}
down_revision = ${repr(down_revision)}


def upgrade() -> None:
    ${"\n".join(line for line in upgrades.splitlines() if "###" not in line).strip()}
% if not down_revision:
    create_fulltext_index()
    create_tallies()
% endif
