"""What this area announces to the areas above it."""

from dataclasses import dataclass

from models.knowledge import Body, KnowledgeBase


@dataclass(frozen=True, slots=True)
class MaterialChanged:
    """Agents that name `resource.name` under the spec key `resource.place` now read otherwise."""

    resource: Body | KnowledgeBase


@dataclass(frozen=True, slots=True)
class MaterialDeleting:
    """A hook raises `Refusal` if something still needs the resource."""

    resource: Body | KnowledgeBase
