"""Check that modsheet can read and write both workbooks, and that the public one is not the host's."""

import os
from collections.abc import Iterator
from pathlib import Path

from engine.model.problems import GameError
from sheets_sync.backends.google.sheet import GoogleSheet
from sheets_sync.backends.workbook import Workbook
from sheets_sync.clock import Clock
from sheets_sync.doctor.findings import Finding
from sheets_sync.replay.load import LoadedGame
from sheets_sync.sync.publish import NO_PUBLIC_SHEET, Publisher


def key(workbook: Workbook) -> Iterator[Finding]:
    if isinstance(workbook, GoogleSheet):
        yield Finding("ok", "Key", f"The file is a key of the service account {workbook.editor}.")


def own(workbook: Workbook) -> Iterator[Finding]:
    _check_writable(workbook)
    caveat = " (it cannot see who else can: under Share, keep it Restricted)" if workbook.on_google else ""
    yield Finding("ok", "Workbook", f"modsheet can read and write {workbook.location}{caveat}")


def public(workbook: Workbook, setting: str, loaded: LoadedGame | None, clock: Clock) -> Iterator[Finding]:
    target = workbook.public_workbook(setting)
    if target is None:
        raise GameError(str(NO_PUBLIC_SHEET))
    if not target.on_google and Path(target.location).resolve() == Path(workbook.location).resolve():
        raise GameError(f"{target.location} is a link to the host's own workbook, with every secret. Delete the link.")
    publisher = Publisher(target)
    publisher.refresh(clock.now())
    if loaded:
        publisher.check(loaded)
    _check_writable(target)
    yield Finding("ok", "Public", f"modsheet can publish to {target.location}")


def _check_writable(workbook: Workbook) -> None:
    if isinstance(workbook, GoogleSheet):
        workbook.check_writable()
        return
    path = Path(workbook.location)
    # A file is replaced by a new one beside it, so its folder must be writable too.
    for needed in [path, *path.glob("*.csv")] if path.is_dir() else [path, path.parent]:
        if needed.exists() and not os.access(needed, os.W_OK):
            raise GameError(f"{needed} is read-only. Allow writing to it, or move the game to a folder of your own.")
