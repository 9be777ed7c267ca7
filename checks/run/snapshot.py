"""Pages as they were at one moment. They are read when first asked about, so that a cached check stays quick."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from .files import Sources

if TYPE_CHECKING:
    from ..core.reading import Claim
    from .blocks import Block


class Snapshot:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._blocks: dict[str, Block] = {}

    @cached_property
    def claims(self) -> dict[str, Claim]:
        """Each claim as it was read, by its id."""
        from .pages import read

        return {claim.id: claim for claim in read(self._sources, {}).claims}

    def block(self, block_id: str) -> Block:
        """Raises LookupError, with the ids that there are."""
        from .blocks import block_with_id

        if block_id not in self._blocks:
            self._blocks[block_id] = block_with_id(self._sources, block_id)
        return self._blocks[block_id]
