"""Write the public workbook. It is separate from the host's workbook, and is always written after it."""

from datetime import datetime, timedelta
from random import uniform

from engine.core.report import GameReport
from engine.model.problems import GameError, Problem, RowRef
from sheets_sync.backends.workbook import Snapshot, Workbook
from sheets_sync.reading.tab_names import find_tab
from sheets_sync.replay.load import LoadedGame
from sheets_sync.sync.restored_copy import check_against_public
from sheets_sync.views import public_tabs
from sheets_sync.views.own_tabs import rewrites
from sheets_sync.views.status import status_items

# Only modsheet writes there, and a stale write fails, so a public Sheet is rarely read. The interval is random.
REREAD_HOURS = 1, 3
NO_PUBLIC_SHEET = Problem(
    "warning",
    "no-public-sheet",
    RowRef("Game"),
    "Public sheet is empty, so nothing is published. Choose modsheet > Set up, or give the address of an empty Sheet.",
)
_IF_NEW = "If it is a new game, give it an empty public workbook, or delete the Status tab of that one."


class Publisher:
    def __init__(self, workbook: Workbook) -> None:
        self.workbook = workbook
        self._snapshot: Snapshot | None = None
        self._read_at: datetime | None = None
        self._reread = timedelta(hours=uniform(*REREAD_HOURS))

    def refresh(self, now: datetime) -> bool:
        """Read the workbook if it is local or a read is due. Return True if it has changed since we last saw it."""
        is_recent = self._read_at and timedelta() <= now - self._read_at < self._reread
        if self.workbook.on_google and self._snapshot and is_recent:
            return False
        before, self._snapshot = self._snapshot, None
        self._snapshot, self._read_at = self.workbook.read(), now
        return self._snapshot is not before

    def check(self, loaded: LoadedGame) -> None:
        """Refuse a workbook that is somebody's host workbook, shows another game, or is ahead of this one."""
        assert self._snapshot is not None
        items = status_items(self._snapshot)
        shown = items.get("Seed hash", "")
        own = loaded.report.status("public")["Seed hash"]
        if find_tab(self._snapshot, "Players"):
            reason = "it has a Players tab, so it seems to be a host's workbook. Publish to an empty one instead."
        elif shown and not own:
            reason = (
                "it shows a game that has started, and this one has not. If an older copy of this workbook was "
                f"restored, or it has lost its Ledger, restore the newest copy. {_IF_NEW}"
            )
        elif shown and shown != own:
            reason = (
                "it shows another game, whose Seed hash differs. If this game has lost its Ledger, restore that. "
                f"{_IF_NEW}"
            )
        else:
            return check_against_public(loaded, items)
        self._snapshot = None
        raise GameError(f"{self.workbook.location} cannot be this game's public workbook: {reason}")

    def publish(self, report: GameReport) -> bool:
        """Write the public tabs. Return True if any changed. After a failure, the next `refresh` reads again."""
        snapshot, self._snapshot = self._snapshot, None
        assert snapshot is not None
        self._snapshot = self.workbook.apply(snapshot, list(rewrites(snapshot, public_tabs(report))))
        return self._snapshot is not snapshot
