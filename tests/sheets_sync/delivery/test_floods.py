"""A lost Outbox, a kill, a flood and a daily cap repeat little and crowd nobody out."""

import pytest

from sheets_sync.delivery.mail import Mail
from sheets_sync.delivery.settings import mail_settings
from sheets_sync.views.markup import BBCODE, MARKDOWN
from tests.sheets_sync.delivery.rounds import outbox_problems, run, sort_outbox, type_command, worker
from tests.support.hosting import BACKENDS


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("accident", ["renamed", "deleted", "tidied", "ticked rows deleted", "Messages deleted too"])
def test_a_lost_outbox_sends_nothing_again_and_new_messages_still_go(started, inbox, backend, accident):
    game = started(backend)
    run(game, inbox.environ)
    rows, sent = game.grid("Outbox"), len(inbox.mails)
    left = {"tidied": rows[:2], "ticked rows deleted": [row for row in rows if "mailed" not in row]}
    game.replace_grid("Outbox", left.get(accident))
    if accident == "Messages deleted too":
        game.replace_grid("Messages", None)
        run(game, inbox.environ)
    if accident == "renamed":
        game.replace_grid("PMs", rows)
    type_command(game, "tell", "Ben", "Hello")
    run(game, inbox.environ)
    assert len(set(inbox.ids())) == len(inbox.mails) == sent + 1
    assert {"Outbox", "PMs"} & set(game.column("Problems", "Tab"))


@pytest.mark.parametrize(
    ("backend", "column"),
    [*((backend, "To") for backend in BACKENDS), *(("csv", name) for name in ("Id", "Text", "Delivery", "Address"))],
)
@pytest.mark.parametrize("cure", ["undo", "delete the tab"])
def test_a_column_of_outbox_that_is_sorted_alone_stops_the_mail(started, inbox, backend, column, cure):
    game = started(backend)
    with worker(game, inbox.environ) as poll:
        poll()
        rows, sent = game.grid("Outbox"), len(inbox.mails)
        sort_outbox(game, column)
        type_command(game, "tell", "Ben", "Hello")
        poll()
        assert not poll().wrote
        assert len(inbox.mails) == sent
        assert "undo the sort" in outbox_problems(game)[0]
        game.replace_grid("Outbox", rows if cure == "undo" else None)
        poll()
    assert len(set(inbox.ids())) == len(inbox.mails) == sent + (cure == "undo")
    assert "Hello" in " ".join(game.column("Outbox", "Text", To="Ben"))


@pytest.mark.parametrize("backend", BACKENDS)
def test_whole_rows_of_outbox_may_be_sorted_whatever_their_text(started, inbox, backend):
    game = started(backend)
    for text in ("=1+1", "'007", " two\r\nlines\t", "Zoë \u200b😀 _x000D_"):
        type_command(game, "tell", "Ben", text)
    run(game, inbox.environ)
    sent = len(inbox.mails)
    assert not run(game, inbox.environ).wrote
    sort_outbox(game)
    type_command(game, "tell", "Ben", "Hello")
    run(game, inbox.environ)
    assert (len(inbox.mails), outbox_problems(game)) == (sent + 1, [])


def test_one_deleted_row_of_outbox_does_not_hold_back_the_messages_that_wait(started, inbox):
    game = started()
    rows = game.grid("Outbox")
    game.replace_grid("Outbox", rows[:-1])
    run(game, inbox.environ)
    assert len(inbox.mails) == len(rows) - 2 > 2


def test_at_most_ten_mails_are_unrecorded_at_any_moment(started, inbox, monkeypatch):
    game = started()
    for number in range(35):
        type_command(game, "tell", "Ben", f"Number {number}")
    unrecorded, send = [], Mail.send

    def counted(*arguments):
        send(*arguments)
        unrecorded.append(len(inbox.mails) - game.column("Outbox", "Delivery").count("mailed"))

    monkeypatch.setattr(Mail, "send", counted)
    run(game, inbox.environ)
    assert (len(inbox.mails), max(unrecorded)) == (len(game.tab("Messages")), 10)


def test_a_flood_of_rows_earns_one_receipt_and_it_goes_last(started, inbox):
    game = started(settings={"Receipts": "all"}, ruleset="classic")
    run(game, inbox.environ)
    inbox.mails.clear()
    game.vote("Ben", *["Ada"] * 40)
    type_command(game, "tell", "Dev", "This matters")
    run(game, inbox.environ)
    assert [address for address, _ in inbox.mails] == ["dev@example.org", "ada@example.org"]


def test_a_slow_flood_stops_at_the_players_daily_share(started, inbox):
    game = started(ruleset="classic")
    with worker(game, inbox.environ) as poll:
        for _ in range(25):
            game.vote("Nobody at all", "Ada")
            poll()
        assert len(inbox.to("Ada")) == 1 + 20
        game.wait(days=1, minutes=1)
        poll()
    assert len(inbox.to("Ada")) == 1 + 20 + 1


def test_a_wrongly_pasted_post_is_told_to_the_host_alone(started, inbox):
    game = started(ruleset="classic")
    game.wait(minutes=1)
    game.type_rows("Thread", [{"Timestamp": game.clock.now(), "Player": "Ada", "Post": "VOTE: Xerxes"}])
    run(game, inbox.environ)
    assert (len(inbox.to("Ada")), game.column("Problems", "Level", Tab="Thread")) == (1, ["error"])


def test_h11_only_rejections_go_out_and_a_start_is_one_delivery_each(started, inbox):
    game = started(settings={"Receipts": "rejections"})
    game.send("Night", "Ada", {"Town power": "Tracker"})
    game.send("Night", "Cleo", {"Town power": "Wizard"})
    run(game, inbox.environ)
    assert game.column("Outbox", "Kind", Delivery="mailed") == ["role"] * 7 + ["rejected"]
    assert "mafia chat" in inbox.to("Finn")[0].get_content()


def test_the_daily_cap_stops_the_round_and_the_mails_follow_later(started, inbox):
    game, inbox.daily_cap = started(), 2
    with worker(game, inbox.environ) as poll:
        poll()
        poll()
        assert len(inbox.tried) == 3
        assert "no more mail from this account today" in outbox_problems(game)[0]
        inbox.daily_cap = 100
        game.wait(minutes=61)
        poll()
    assert len(set(inbox.ids())) == len(inbox.mails) == len(game.tab("Messages"))


@pytest.mark.parametrize("space", [" ", "\xa0", "\u202f"])
def test_an_app_password_may_be_pasted_with_its_spaces(space):
    given = {"HOST": "smtp.example.org", "USER": "host@example.org", "PASSWORD": space.join(["abcd"] * 4) + space}
    assert mail_settings({f"MODSHEET_SMTP_{name}": value for name, value in given.items()}).password == "abcd" * 4


def test_a_discord_forum_channel_is_asked_for_a_thread(started, guild):
    game = started()
    guild.replies.append((400, {}, {"code": 220001}))
    run(game, {"MODSHEET_DISCORD_WEBHOOK": guild.url()})
    assert "?thread_id=" in outbox_problems(game)[0]
    run(game, {"MODSHEET_DISCORD_WEBHOOK": f"{guild.url()}?thread_id=7"})
    assert "thread_id=7" in guild.posts[0][0]


def test_escapes_survive_xenforo_and_discords_emoji():
    assert "[b]" not in BBCODE.escape("[b]Ada").replace("\u200b", "")
    assert ":smile:" not in MARKDOWN.escape("a :smile: here")
    assert MARKDOWN.escape("at 20:00:05") == "at 20:00:05"


def test_a_message_that_a_doubled_write_listed_twice_is_withdrawn_in_one_sync(hosting):
    game = hosting().on_day_one()
    game.vote("Ben", "Ada")
    game.sync()
    rows = game.grid("Outbox")
    game.replace_grid("Outbox", [*rows, rows[-1]])
    game.vote("Cleo", "Ada")
    game.sync()
    assert "withdrawn" in game.column("Outbox", "Delivery", To="Ada")
    assert not game.worker().sync().wrote
