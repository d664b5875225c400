"""What goes wrong with `Outbox` and the mail, on any backend. Each accident says whether it could happen."""

from collections import Counter
from contextlib import contextmanager, suppress

from sheets_sync.delivery.mail import Mail
from sheets_sync.delivery.outbox import read_outbox
from sheets_sync.delivery.outgoing import MAIL, RECEIPT_KINDS
from sheets_sync.delivery.settings import mail_settings
from sheets_sync.worker.sender import Sender
from tests.sheets_sync.delivery.rounds import outbox_problems, sort_outbox
from tests.sheets_sync.delivery.servers import mail_server
from tests.slow.faults.workers import Killed, Mortal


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


@contextmanager
def _mail_for_all(hosted):
    """The players get addresses, so all that is waiting for them must reach a real mail server."""
    hosted.worker().sync()
    rows = range(2, len(hosted.grid("Players")) + 1)
    for row in rows:
        hosted.edit("Players", row, "Email", f"player{row}@example.org")
    with mail_server() as inbox:
        yield inbox
    unsent = read_outbox(hosted.worker().read()).unsent.values()
    missed = [f"{row['Kind']} to {row['To']}" for row in unsent if row["Kind"] not in RECEIPT_KINDS]
    assert not missed, f"messages were never mailed: {missed}"
    for row in rows:
        hosted.edit("Players", row, "Email", "")
    hosted.worker().sync()  # or a `replace` that came next would retire the address for good


def kill_in_mid_delivery(play):
    hosted = play.hosted
    killed, heir = Mortal(hosted, lambda: None), Mortal(hosted, lambda: None)
    with _mail_for_all(hosted) as inbox:
        settings = mail_settings(inbox.environ)
        mails = {killed: _MailUntilKilled(settings, killed, play.rng.randint(1, 25)), heir: Mail(settings)}
        for worker, mail in mails.items():
            with suppress(Killed), Sender(worker.game, {MAIL: mail}) as sender:
                worker.game.sync()
                sender.deliver()
    assert len(inbox.mails) - len(set(inbox.ids())) <= 10, "more than ten mails were repeated"
    return killed.doomed


def reach_the_daily_cap(play):
    hosted = play.hosted
    with _mail_for_all(hosted) as inbox:
        inbox.daily_cap = cap = play.rng.randint(0, 8)
        _deliver(hosted, inbox)
        if is_reached := len(inbox.tried) > cap:
            assert len(inbox.tried) == cap + 1, "mail went on after the cap"
            assert "no more mail from this account" in "".join(outbox_problems(hosted)), "the host was not told"
        inbox.daily_cap = 10**9
        _deliver(hosted, inbox)
    assert len(inbox.mails) == len(set(inbox.ids())), "a mail was repeated"
    return is_reached


def _deliver(hosted, inbox):
    game = hosted.worker()
    with Sender(game, {MAIL: Mail(mail_settings(inbox.environ))}) as sender:
        game.sync()
        sender.deliver()
