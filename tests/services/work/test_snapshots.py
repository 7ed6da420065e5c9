import pytest
from sqlmodel import select

from models.access import Member
from services.work.snapshots import snapshots


def test_a_snapshot_holds_the_rows_values_and_refuses_a_change_that_would_be_lost(api):
    with api.store.writing(api.caller) as tx:
        (shown,), (tracked,) = snapshots(tx, select(Member)), tx.db.exec(select(Member))

        assert shown.model_dump() == tracked.model_dump()
        with pytest.raises(AttributeError):
            shown.organisation_id = "another"
