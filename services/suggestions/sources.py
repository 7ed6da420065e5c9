"""What was read to write a suggestion."""

from collections.abc import Collection, Sequence

from sqlmodel import col, delete, select

from models.suggestions import Source
from services.evals.held_out import Material
from services.suggestions.evidence import Item
from services.work.transaction import Tx


def record_sources(tx: Tx, derived_id: str, items: Sequence[Item]) -> None:
    tx.db.exec(delete(Source).where(col(Source.derived_id) == derived_id))
    rows = (
        {
            "derived_id": derived_id,
            "run_id": item.run_id,
            "case_id": item.case_id,
            "position": position,
            "evidence": item.evidence,
            "question_keys": item.question_keys,
        }
        for position, item in enumerate(items)
    )
    tx.insert(Source, rows)


def sources_of(tx: Tx, derived_id: str) -> list[Item]:
    query = select(Source).where(Source.derived_id == derived_id).order_by(col(Source.position))
    return [Item(source.run_id, source.evidence, source.case_id) for source in tx.db.exec(query)]


def material_of(tx: Tx, derived_ids: Collection[str]) -> Material:
    material = Material()
    query = select(Source.run_id, Source.case_id, col(Source.question_keys))
    for run_id, case_id, keys in tx.db.exec(query.where(col(Source.derived_id).in_(derived_ids))):
        _add(material, run_id, case_id, keys)
    return material


def written_from(tx: Tx, derived_ids: Collection[str], material: Material) -> set[str]:
    """Those for which any of this was read."""
    query = select(Source.derived_id, Source.run_id, Source.case_id, col(Source.question_keys))
    rows = tx.db.exec(query.where(col(Source.derived_id).in_(derived_ids)))
    return {
        derived_id
        for derived_id, run_id, case_id, keys in rows
        if run_id in material.run_ids
        or case_id in material.case_ids
        or not material.question_keys.isdisjoint(keys)
    }


def material_in(items: Sequence[Item]) -> Material:
    material = Material()
    for item in items:
        _add(material, item.run_id, item.case_id, item.question_keys)
    return material


def _add(material: Material, run_id: str, case_id: str | None, keys: list[str]) -> None:
    material.run_ids.add(run_id)
    material.question_keys.update(keys)
    if case_id:
        material.case_ids.add(case_id)
