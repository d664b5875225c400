"""Notice that one column of `Outbox` was sorted alone, which puts each text beside another player's name."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from hashlib import blake2s

from sheets_sync.backends.workbook import Written
from sheets_sync.reading.cells import visible_text

_COLUMNS = ("Id", "To", "Text", "Delivery", "Address")


@dataclass(frozen=True, slots=True)
class OutboxHash:
    """Two sums of hashes. A sort of whole rows changes neither, and a sort of one column changes only the second."""

    cells: int = 0
    rows: int = 0

    def __str__(self) -> str:
        return f"C{self.cells % 2**32:08x} R{self.rows % 2**32:08x}"

    def with_rows(self, added: Iterable[Mapping[str, Written]]) -> "OutboxHash":
        cells, rows = self.cells, self.rows
        for row in added:
            hashes = [_hash(text) if (text := visible_text(row.get(column, ""))) else 0 for column in _COLUMNS]
            cells += sum(hashes)
            rows += _hash(str(hashes)) if any(hashes) else 0
        return OutboxHash(cells, rows)

    def is_scrambled(self, recorded: str) -> bool:
        """Return True if the tab has the same cells as when `recorded` was written, but in other rows."""
        return recorded != str(self) and recorded.split()[:1] == str(self).split()[:1]


def _hash(text: str) -> int:
    return int.from_bytes(blake2s(text.encode(), digest_size=4).digest())
