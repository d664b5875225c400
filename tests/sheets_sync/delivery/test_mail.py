"""What is mailed, and to whom."""

from dataclasses import replace

import pytest

from engine.model.events import Winner
from sheets_sync.delivery.outbox import read_outbox
from sheets_sync.replay import load
from tests.sheets_sync.delivery.rounds import MAILED, run, type_command
from tests.support.hosting import BACKENDS, NAMES


def body(mail):
    return mail.get_content().replace("\r\n", "\n")


@pytest.mark.parametrize("backend", BACKENDS)
def test_each_player_is_mailed_their_own_messages_once(hosting, inbox, backend):
    hosted = hosting(backend, players=MAILED)
    type_command(hosted, "start")
    run(hosted, inbox.environ)
    for name in NAMES:
        assert list(map(body, inbox.to(name))) == [
            f"{name},\n\n{text}\n" for text in hosted.column("Messages", "Text", To=name)
        ]
        assert hosted.code(name) in body(inbox.to(name)[0])
    assert hosted.column("Outbox", "Id", Delivery="mailed") == hosted.column("Messages", "Id")
    before, count = hosted.grids(), len(inbox.mails)
    assert not run(hosted, inbox.environ).wrote
    assert (hosted.grids(), len(inbox.mails)) == (before, count)


def test_a_ticked_box_stops_the_mail(started, inbox):
    hosted = started()
    hosted.edit("Outbox", hosted.row_of("Outbox", hosted.column("Messages", "Id", To="Ada")[0]), "Sent", True)
    run(hosted, inbox.environ)
    assert (len(inbox.to("Ada")), len(inbox.to("Ben"))) == (0, 1)


def test_a_replacement_gets_the_past_and_the_old_address_nothing(started, inbox):
    hosted = started()
    run(hosted, inbox.environ)
    hosted.command("tell", "Ada", "Not mailed yet.")
    row = hosted.row_of("Players", "Ada")
    type_command(hosted, "replace", "Ada", "Zoe")
    run(hosted, inbox.environ)
    hosted.edit("Players", row, "Email", "zoe@example.org")
    run(hosted, inbox.environ)
    assert len(inbox.to("Ada")) == 1
    assert list(map(body, inbox.to("Zoe"))) == [f"Zoe,\n\n{t}\n" for t in hosted.column("Messages", "Text", To="Zoe")]
    assert len(inbox.to("Zoe")) == 2  # the role and the welcome, and not what Ada was told (H6)
    assert len(set(inbox.ids())) == len(inbox.mails)


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_replacement_gets_the_past_at_an_address_that_had_it_under_the_old_name(started, inbox, backend):
    hosted = started(backend)
    hosted.edit("Players", hosted.row_of("Players", "Ada"), "Email", "zoe@example.org")
    run(hosted, inbox.environ)
    hosted.type_rows("Players", [{"Player": "Zoe", "Email": "zoe@example.org"}])
    type_command(hosted, "replace", "Ada", "Zoe")
    run(hosted, inbox.environ)
    early, *later = map(body, inbox.to("Zoe"))
    assert early.startswith("Ada,")
    assert later == [f"Zoe,\n\n{text}\n" for text in hosted.column("Messages", "Text", To="Zoe")]
    assert len(set(inbox.ids())) == len(inbox.mails)  # a mail program drops a mail whose Message-ID it has seen
    assert not read_outbox(hosted.worker().read()).unsent
    assert not run(hosted, inbox.environ).wrote


def test_what_a_correction_took_back_is_not_sent(started, inbox):
    hosted = started()
    hosted.command("tell", "Ada", "Meant for Ben.")
    hosted.command("void", value=hosted.tab("Audit")[-1]["Id"])
    run(hosted, inbox.environ)
    assert [mail["Subject"].endswith("your role") for mail in inbox.to("Ada")] == [True]


def reminded(inbox):
    return [address.partition("@")[0] for address, mail in inbox.mails if mail["Subject"].endswith("a reminder")]


@pytest.fixture
def reminding(started):
    """Day 1, with the reminders listed and not yet sent."""
    hosted = started(ruleset="time-travel", settings={"Discussion hours": "24", "Reminder hours": "12"})
    hosted.wait(hours=13)
    hosted.sync()
    assert hosted.column("Outbox", "To", Kind="reminder") == list(NAMES)
    return hosted


def test_a_reminder_goes_only_to_those_who_still_owe_a_row(reminding, inbox):
    reminding.vote("No Lynch", "Ada", "Cleo")
    run(reminding, inbox.environ)
    assert reminded(inbox) == ["ben", "dev", "edda", "finn", "gus"]


@pytest.mark.parametrize("since", ["lock", "extend", "close"])
def test_a_stale_reminder_is_not_sent(reminding, inbox, since):
    if since == "lock":
        reminding.wait(hours=12)
    else:
        reminding.command(since, value="48" if since == "extend" else reminding.status()["Phase"])
    run(reminding, inbox.environ)
    assert (reminded(inbox), len(inbox.to("Ada"))) == ([], 1)


def test_nothing_is_sent_during_a_disagreement(started, inbox, guild, monkeypatch):
    hosted = started()
    environ = {**inbox.environ, "MODSHEET_DISCORD_WEBHOOK": guild.url()}
    hosted.tick_close()
    digest_of = load.digest_of
    monkeypatch.setattr(load, "digest_of", lambda closed: digest_of(replace(closed, winner=Winner("Town"))))
    before = hosted.tab("Outbox")
    type_command(hosted, "tell", "Ada", "Hello.")
    assert run(hosted, environ).loaded.ledger_mismatch
    assert (inbox.mails, guild.posts, hosted.tab("Outbox")) == ([], [], before)
    type_command(hosted, "accept")
    run(hosted, environ)
    assert len(inbox.mails) == len(hosted.tab("Messages"))
    assert guild.posts


def test_c12_no_text_becomes_a_header(started, inbox):
    players = [{**MAILED[0], "Player": "Zoë 李"}, {**MAILED[1], "Email": "ben@example.org, eve@example.org"}]
    players += [{**MAILED[2], "Email": "cleo@example.org\nBcc: eve@example.org"}, *MAILED[3:]]
    title = "Café\nBcc: eve@example.org =?utf-8?q?=0ABcc:_eve@example.org?="
    hosted = started(players=players, settings={"Game name": title})
    hosted.command("tell", "Dev", "One\n.\nBcc: eve@example.org")
    run(hosted, inbox.environ)
    assert set(inbox.tried) == {f"{name}@example.org" for name in ("ada", "dev", "edda", "finn", "gus")}
    (mail,) = inbox.to("Ada")
    assert "Bcc" not in mail
    assert mail["Subject"].startswith("Café Bcc: eve@example.org = ?utf-8")
    assert [address.addr_spec for address in mail["From"].addresses] == ["host@example.org"]
    assert body(mail).startswith("Zoë 李,")
    assert body(inbox.to("Dev")[-1]).endswith("One\n.\nBcc: eve@example.org\n")
    assert hosted.column("Problems", "Player", Tab="Outbox") == ["Ben", "Cleo"]


def test_two_games_never_share_a_message_id(started, inbox):
    for name in ("one", "two"):
        run(started(name=name), inbox.environ)
    assert len(set(inbox.ids())) == len(inbox.mails) >= 14


def test_addresses_in_other_scripts_are_reached(started, inbox):
    run(
        started(
            players=[
                {**MAILED[0], "Email": "李@example.org"},
                {**MAILED[1], "Email": "ben@bücher.example"},
                *MAILED[2:],
            ]
        ),
        inbox.environ,
    )
    assert [address for address, _ in inbox.mails[:2]] == ["李@example.org", "ben@xn--bcher-kva.example"]
