"""A host's slips, on any backend. Each is made, seen by a sync, and then undone. It says whether it could happen."""

from collections import Counter
from contextlib import suppress
from datetime import datetime
from pathlib import Path

import pytest

from engine.model.problems import GameError
from sheets_sync.delivery.mail import Mail
from sheets_sync.delivery.outbox import read_outbox
from sheets_sync.delivery.outgoing import MAIL, RECEIPT_KINDS
from sheets_sync.delivery.settings import mail_settings
from sheets_sync.worker.sender import Sender
from tests.sheets_sync.delivery.rounds import outbox_problems, sort_outbox
from tests.sheets_sync.delivery.servers import mail_server
from tests.slow.faults.workers import Killed, Mortal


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


def delete_outbox(play):
    hosted = play.hosted
    hosted.worker().sync()
    hosted.replace_grid("Outbox", None)
    hosted.worker().sync()
    assert "to send" not in hosted.column("Outbox", "Delivery", Kind="role"), "roles would be sent again"
    return True


def sort_a_column_of_outbox(play):
    hosted = play.hosted
    hosted.worker().sync()
    rows, pairs = hosted.grid("Outbox"), _recipients(hosted)
    sort_outbox(hosted, play.rng.choice(("Id", "To")))
    if is_scrambled := _recipients(hosted) != pairs:
        hosted.worker().sync()
        assert "undo the sort" in "".join(outbox_problems(hosted)), "a scrambled Outbox was not noticed"
    hosted.replace_grid("Outbox", rows)
    return is_scrambled


def _recipients(hosted):
    return Counter((row["Id"], row["To"], row["Text"]) for row in hosted.tab("Outbox"))


class _MailUntilKilled(Mail):
    def __init__(self, settings, worker, mails):
        super().__init__(settings)
        self._worker, self._left = worker, mails

    def send(self, *message):
        super().send(*message)
        self._left -= 1
        if not self._left:
            self._worker.doomed = True
            raise Killed


def kill_in_mid_delivery(play):
    """The players get addresses, so all that is waiting for them goes to a real mail server."""
    hosted = play.hosted
    hosted.worker().sync()
    rows = range(2, len(hosted.grid("Players")) + 1)
    for row in rows:
        hosted.edit("Players", row, "Email", f"player{row}@example.org")
    killed, heir = Mortal(hosted, lambda: None), Mortal(hosted, lambda: None)
    with mail_server() as inbox:
        settings = mail_settings(inbox.environ)
        mails = {killed: _MailUntilKilled(settings, killed, play.rng.randint(1, 25)), heir: Mail(settings)}
        for worker, mail in mails.items():
            with suppress(Killed), Sender(worker.game, {MAIL: mail}) as sender:
                worker.game.sync()
                sender.deliver()
    assert len(inbox.mails) - len(set(inbox.ids())) <= 10, "more than ten mails were repeated"
    unsent = read_outbox(hosted.worker().read()).unsent.values()
    assert not [row for row in unsent if row["Kind"] not in RECEIPT_KINDS], "a message was never mailed"
    for row in rows:
        hosted.edit("Players", row, "Email", "")
    return killed.doomed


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


ACCIDENTS = {
    "one column sorted": sort_one_column,
    "duplicate tab edited": edit_a_duplicate,
    "tab's name taken": take_a_tabs_name,
    "Outbox deleted": delete_outbox,
    "column of Outbox sorted": sort_a_column_of_outbox,
    "killed in mid-delivery": kill_in_mid_delivery,
    "older copy restored": restore_an_older_copy,
}
