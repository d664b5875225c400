"""Whether a disturbed game ended as an undisturbed one does."""

import re
from collections import Counter
from datetime import timedelta
from unittest.mock import patch

from click.testing import CliRunner

from engine.core.report import replay_and_report, report_on
from engine.model.entries import Command
from modsheet.commands import verify
from sheets_sync.cache import Cache
from sheets_sync.delivery.outbox import read_outbox
from sheets_sync.delivery.outgoing import RECEIPT_KINDS
from sheets_sync.sync.publish import REREAD_HOURS
from sheets_sync.views import messages, outcomes, public_tabs
from tests.slow.faults.witness import texts

CODE = re.compile(r"\sYour code for the forms: (\w+)")


def judge(play):
    hosted = play.hosted
    play.troubles.calm()
    play.troubles.before_a_long_wait()
    play.pass_time(play.clock.now() + timedelta(hours=REREAD_HOURS[1]))  # by when a worker rereads a public Sheet
    play.settle()
    tabs, public = hosted.grids(), hosted.grids(public=True)
    report = replay_and_report(play.script.config(play.witness.sealed.start.seed), play.sent, play.clock.now())
    _nothing_lost_or_doubled(play, report)
    _same_as_the_bots(report, report_on(play.script.played))
    for title, tab in public_tabs(report).items():
        _same(f"public {title}", public.get(title, []), tab.grid)
    seen = report.seen_by("host")
    _same("Deaths", tabs["Deaths"], outcomes.deaths(seen, report.names).grid)
    _same("Tallies", tabs["Tallies"], outcomes.counts("Tallies", seen, report.names).grid)
    _same("Actions", tabs["Actions"], outcomes.actions(seen, report.names).grid)
    _same("Messages", _without_codes(tabs["Messages"]), _without_codes(messages.messages(report, "", Cache()).grid))
    told = set(CODE.findall(" ".join(str(row[-1]) for row in tabs["Messages"])))
    assert told == set(hosted.column("Players", "Code")), "players were told other codes than Players has"
    game = hosted.worker()
    _one_receipt_for_a_form(hosted.tab("Messages"), read_outbox(game.read()))
    assert not game.sync().wrote, "a last sync wrote"
    assert (hosted.grids(), hosted.grids(public=True)) == (tabs, public), "a last sync wrote"
    with patch.object(verify, "open_game", lambda *_: game):  # for the simulated clock
        result = CliRunner().invoke(verify.verify, [hosted.address])
    assert f"replay as sealed: {len(report.closes)}." in result.output, f"verify: {result.exception or result.output}"


def _nothing_lost_or_doubled(play, undisturbed):
    sent = Counter(entry.id for entry in play.sent if getattr(entry, "code", "") != "Wrong")
    sealed = Counter(entry.id for entry in play.witness.sealed.entries if hasattr(entry, "id"))
    lost = [_named(entry) for entry in play.sent if entry.id in sent - sealed]
    assert not lost, f"rows were lost: {lost}"
    assert not sealed - sent, f"sealed twice, or never sent: {list(sealed - sent)}"
    # A close does not wait for a row that was sent after the lock, since that row cannot count.
    past_lock = {ruling.entry.id for ruling in undisturbed.rulings if ruling.code == "late-row"}
    late = [_named(e) for e in play.witness.sealed.entries if getattr(e, "late", False) and e.id not in past_lock]
    assert not late, f"rows missed their close: {late}"


def _one_receipt_for_a_form(listed, outbox):
    unsent = {message_id for message_id, _ in outbox.unsent}
    receipts = [row for row in listed if row["Id"] in unsent and row["Kind"] in RECEIPT_KINDS]
    counts = Counter((row["To"], row["Phase"], row["About"]) for row in receipts)
    assert max(counts.values(), default=0) <= 1, f"superseded receipts would be sent: {counts.most_common(1)}"


def _same_as_the_bots(report, bots):
    """Faults move the times that a worker stamps. They must move nothing else."""

    def course(one):
        rulings = [(_named(ruling.entry), ruling.phase, ruling.outcome) for ruling in one.rulings]
        return [*rulings, *outcomes.deaths(one.seen_by("host"), one.names).rows, [one.state, one.rules.game.winner]]

    _same("the course of the game", course(report), course(bots))
    assert report.state == "over"


def _same(what, found, expected):
    found, expected = texts(found), texts(expected)
    for number, (one, other) in enumerate(zip([*found, None], [*expected, None], strict=False), 1):
        assert one == other, f"{what} differs in row {number}: {one} instead of {other}"


def _named(entry):
    return f"{entry.action} {entry.value}" if isinstance(entry, Command) else f"{entry.form} by {entry.player}"


def _without_codes(grid):
    return [[CODE.sub("", str(cell)) for cell in row] for row in grid]
