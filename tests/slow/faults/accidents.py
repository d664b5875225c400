"""A host's slips, on any backend. Each is made and seen by a sync, and most are undone. It says if it could happen."""

from datetime import datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import pytest

from engine.model.problems import GameError
from sheets_sync.views.status import SECOND_TICK_ITEM
from sheets_sync.worker.poller import Poller
from tests.slow.faults import mail_accidents


def _sealed_form_tab(play):
    """A tab whose rows have all been sealed, with its first question's column."""
    play.hosted.worker().sync()
    game = play.hosted.worker().sync().loaded
    tabs = {}
    for row_id, source in game.rows.submissions[["id", "source"]].to_numpy():
        tabs.setdefault(source.tab, []).append(row_id in game.sealed.rows)
    whole = [title for title, sealed in tabs.items() if all(sealed) and len(sealed) > 2 and title.startswith("Form")]
    return play.rng.choice(whole) if whole else None


def sort_one_column(play):
    if not (title := _sealed_form_tab(play)):
        return False
    hosted = play.hosted
    names, has_duplicate = hosted.column(title, "Player"), play.rng.random() < 0.4
    if has_duplicate:
        hosted.replace_grid(f"{title} (2)", hosted.grid(title))
    for column in (sorted(names), names):
        for row, name in enumerate(column, 2):
            hosted.edit(title, row, "Player", name) if name else None
        hosted.worker().sync()
    if has_duplicate:
        hosted.replace_grid(f"{title} (2)", None)
    return True


def edit_a_duplicate(play):
    if not (title := _sealed_form_tab(play)):
        return False
    hosted = play.hosted
    header, first, *others = hosted.grid(title)
    changed = [*first, *[""] * len(header)][: len(header)]
    changed[4] = hosted.column("Players", "Player")[0]
    hosted.replace_grid(f"{title} (2)", [header, changed, *others])
    hosted.worker().sync()
    hosted.replace_grid(f"{title} (2)", None)
    return True


def take_a_tabs_name(play):
    hosted = play.hosted
    hosted.worker().sync()
    hosted.replace_grid("Deaths", [["My notes"]])
    hosted.worker().sync()
    assert hosted.grid("Deaths") == [["My notes"]], "the host's own tab was written over"
    hosted.replace_grid("Deaths", None)
    hosted.replace_grid("Deaths (modsheet)", None)
    return True


def number_a_header(play):
    """As when a question is made again: later answers stand in a new column, whose header Google has numbered."""
    if not (title := _sealed_form_tab(play)):
        return False
    hosted = play.hosted
    header = hosted.grid(title)[0]
    question, numbered = header[4], f"{header[4]} 2"
    later = [(row, text) for row, text in enumerate(hosted.column(title, question), 2) if text][1:]
    if numbered in header or not later:
        return False
    hosted.add_column(title, numbered)
    for row, text in later:
        hosted.edit(title, row, numbered, text)
        hosted.edit(title, row, question, "")
    assert not hosted.worker().sync().loaded.hold, "answers under a numbered header were taken for edits"
    return True


def stop_the_game(play):
    if not (title := _sealed_form_tab(play)):
        return False
    hosted = play.hosted
    hosted.edit(title, 1, "Player", "Who")
    poller, log = Poller(hosted.worker(), 10), hosted.google.log if hosted.google else []
    poller.poll()
    assert "Player" in poller.last_error, "the game did not stop"
    log.clear()
    with patch.object(poller.game, "sync", wraps=poller.game.sync) as sync:
        for _ in range(3):
            poller.poll()
    assert (sync.call_count, len(log) <= 3) == (0, True), "a stopped game cost more than an idle one"
    hosted.edit(title, 1, "Who", "Player")
    poller.poll()
    assert not poller.last_error, "the game did not go on"
    return True


def tick_the_box_again(play):
    """The box has emptied since the phase closed, and the host thinks that the tick was missed."""
    hosted = play.hosted
    game = hosted.worker().sync().loaded
    phase, clock = game.report.phase, game.report.phase_clock
    is_new = clock and play.clock.now() - clock.opened < timedelta(seconds=50)
    if game.pending_close or not is_new or SECOND_TICK_ITEM in hosted.status():
        return False
    if not play.troubles.tick(f"Tick to close {phase}"):
        return False
    after = hosted.worker().sync().loaded
    assert (after.report.phase, after.pending_close) == (phase, None), "a second tick closed the next phase"
    return True


def restore_an_older_copy(play):
    hosted = play.hosted
    hosted.worker().sync()
    present, (older, saved_at) = _saved(hosted), getattr(play, "older_copy", (None, None))
    play.older_copy = present, play.clock.now()
    if older is None or datetime.fromisoformat(hosted.status(public=True)["Last public change"]) <= saved_at:
        return False
    _restore(hosted, older)
    with pytest.raises(GameError, match="behind what the players have seen"):
        hosted.worker().sync()
    _restore(hosted, present)
    return True


def _saved(hosted):
    if hosted.google:
        return [tab.copy() for tab in hosted.sheet.tabs]
    path = Path(hosted.address)
    return {file: file.read_bytes() for file in (path.glob("*.csv") if path.is_dir() else [path])}


def _restore(hosted, saved):
    if hosted.google:
        hosted.sheet.tabs = [tab.copy() for tab in saved]
        return
    for file in _saved(hosted):
        file.unlink()
    for file, content in saved.items():
        file.write_bytes(content)


TICKED_AGAIN = "box ticked again"
ACCIDENTS = {
    "one column sorted": sort_one_column,
    "duplicate tab edited": edit_a_duplicate,
    "tab's name taken": take_a_tabs_name,
    "header numbered": number_a_header,
    "game stopped": stop_the_game,
    TICKED_AGAIN: tick_the_box_again,
    "Outbox deleted": mail_accidents.delete_outbox,
    "column of Outbox sorted": mail_accidents.sort_a_column_of_outbox,
    "killed in mid-delivery": mail_accidents.kill_in_mid_delivery,
    "daily cap of mail": mail_accidents.reach_the_daily_cap,
    "older copy restored": restore_an_older_copy,
}
