"""Accept or reject a form row: who sent it, which phase it is for, and what its sender is told (C3, C4, C11)."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engine.core.posts import find_vote
from engine.core.rules import Rules
from engine.core.state import GameState
from engine.model.audit import AcceptedRow, Ruling
from engine.model.deadlines import in_words
from engine.model.entries import EXCERPT, EXCERPT_LENGTH, FIRST_READER, THREAD, Submission
from engine.model.forms import CONTACT, Form
from engine.model.names import match, normalize
from engine.model.problems import Rejected, listed, quote
from engine.model.seats import Seat, fill_names
from engine.model.settings import IDENTITY

SUGGESTIONS_UNTIL = 20_000  # rows; a suggestion is slow, and a flood of invented senders must stay cheap


def take_submission(rules: Rules, entry: Submission) -> None:
    game = rules.game
    ruling = Ruling(entry, game.phase, place=len(game.rulings))
    game.rulings.append(ruling)
    form = form_of(game, entry)
    game.names.as_first_release = entry.reader == FIRST_READER
    if form is None:
        _ignore(game, entry, ruling, f"This game has no form {entry.form}.")
    elif entry.form == THREAD and not entry.fault:
        _judge_post(rules, entry, ruling, form)
    else:
        _judge(
            rules, entry, ruling, form, entry.answers, Rejected("unreadable-row", entry.fault) if entry.fault else None
        )
    game.names.as_first_release = False
    if ruling.player:
        game.note_activity(ruling.player, last_seen=game.now)


def _ignore(game: GameState, entry: Submission, ruling: Ruling, why: str) -> None:
    ruling.player, ruling.outcome, ruling.why = game.names.seat(entry.sender or entry.player), "ignored", why


def _judge_post(rules: Rules, post: Submission, ruling: Ruling, form: Form[Any]) -> None:
    game, question = rules.game, form.questions[0]
    author, text = game.names.seat(post.sender or post.player), post.answers.get("Post", "")
    may_be_row = rules.takes_posts() and post.reader != FIRST_READER and EXCERPT not in post.answers
    if author and may_be_row and (row := rules.row_for_post(author, text)):
        _judge(rules, post, ruling, *row, None)
        return
    found, ruling.vote = find_vote(game, post, question)
    if found.vote:
        if found.unread:
            ruling.warn(found.unread.code, f"Only the unvote in the post counts. {found.unread}")
        ruling.note = f"{quote(found.typed)} was read as {found.vote}." if found.typed else ""
        _judge(rules, post, ruling, form, {question.title: fill_names(str(found.vote), game.names.shown)}, None)
    elif found.unread:
        _judge(rules, post, ruling, form, {}, found.unread)
        if ruling.code == found.unread.code and ruling.player in game.standing(form).orders:
            game.standing(form).unread[ruling.player] = post
    else:
        _ignore(game, post, ruling, "The post holds no vote.")
        if len(text) > EXCERPT_LENGTH and found.is_plain_talk and not rules.takes_posts():
            ruling.entry = replace(post, answers={EXCERPT: text[:EXCERPT_LENGTH]})
    if found.doubt and ruling.player in game.alive and form in dict(game.open_forms()):
        ruling.warn("doubtful-post", found.doubt)  # only now, so that the receipt does not carry it
    if ruling.outcome == "counted" and ruling.player and match(post.player, game.names.held[ruling.player][:-1]):
        why = f"{quote(post.player)} was replaced, so this counts for {ruling.player}. Void it if it should not."
        ruling.warn("replaced-poster", why)


def _judge(
    rules: Rules, entry: Submission, ruling: Ruling, form: Form[Any], answers: Mapping[str, str], fault: Rejected | None
) -> None:
    game = rules.game
    try:
        ruling.player = _sender(game, entry)
    except Rejected as why:
        ruling.reject(why)
        return
    try:
        missed_its_close = entry.late and form is not CONTACT
        if missed_its_close or (fault and entry.form == THREAD):
            _phase_for(game, form, "", past_lock=False)  # a row that was sent too late anyway needs no other reason
        if missed_its_close:
            raise Rejected("late-row", "It arrived only after its phase had closed. The host can still enter it.")
        if fault:
            raise fault
        accept(rules, ruling.player, form, answers, ruling)
    except Rejected as why:
        reject(game, ruling, form, why)


def accept(
    rules: Rules,
    player: Seat,
    form: Form[Any],
    answers: Mapping[str, str],
    ruling: Ruling,
    *,
    past_lock: bool = False,
) -> None:
    """Let a row from `player` stand, or raise `Rejected`."""
    game = rules.game
    place = len(game.messages)
    if form is CONTACT:
        if not answers.get("Message"):
            raise Rejected("empty-message", "Message is empty. Write what you want to tell the host.")
        words = ruling.why = "The host has your message."
        game.note_activity(player, last_contact=f"{in_words(game.now, game.zone)}: {answers['Message']}")
    else:
        ruling.phase = _phase_for(game, form, answers.get("Phase", ""), past_lock)
        if player not in game.alive and not form.from_dead:
            raise Rejected(
                "dead-sender",
                f"{player} is dead, and the dead do not send this form. Use Form Contact to reach the host.",
            )
        words = rules.submit(AcceptedRow(player, form, ruling.phase, answers, ruling))
        ruling.why = ruling.why or words
        game.last_answers[player, form.name] = answers
        if game.phase_clock and (past_lock or game.phase_clock.triggered is None):
            rules.judge_lock()
    notes = filter(None, (ruling.note, *(warning.text for warning in ruling.warnings)))
    text = " ".join((f"{ruling.phase}: {words}" if form is not CONTACT else words, *notes))
    game.tell(player, "receipt", text, about=form.name, phase=ruling.phase, cause=ruling.entry.id)
    game.messages.insert(place, game.messages.pop())  # ahead of whatever the row set off


def reject(game: GameState, ruling: Ruling, form: Form[Any], why: Rejected) -> None:
    """Reject a row whose sender is known, and tell them why, and which earlier row still counts."""
    assert ruling.player is not None
    ruling.warnings = ()
    ruling.reject(why)
    sent = in_words(ruling.entry.at, game.zone)
    stands = still_stands(game, ruling.player, form)
    reason = game.reword(str(why))
    text = f"Your {form.name} row of {sent} does not count. {reason} {stands}".strip()
    game.tell(ruling.player, "rejected", text, about=form.name, cause=ruling.entry.id, lasting=reason)


def still_stands(game: GameState, player: Seat, form: Form[Any]) -> str:
    phase = dict(game.open_forms()).get(form)
    if phase is None or game.winner:
        return ""
    words = game.standing(form, phase).words.get(player)
    if form.is_rare and not words:  # its rows may have taken effect at once
        return ""
    return (
        f"What still stands for {phase}: {words}" if words else f"No {form.name} row of yours counts for {phase} yet."
    )


def form_of(game: GameState, entry: Submission) -> Form[Any] | None:
    if entry.form == THREAD:
        return game.ruleset.thread_votes
    return next((form for form in game.ruleset.forms if form.name == entry.form), None)


def _sender(game: GameState, entry: Submission) -> Seat:
    seat = game.names.seat(entry.sender or entry.player)
    if seat is None:
        if len(game.rulings) > SUGGESTIONS_UNTIL:
            raise Rejected(
                "unknown-player", f"Player: no player is called {quote(entry.player)}. Use a name from the roster."
            )
        raise Rejected("unknown-player", game.names.unknown(entry.player, "Player"))
    if not entry.sender and entry.form != THREAD:  # the host pasted the post, and vouches for it
        game.credentials.check(entry, seat, game.settings[IDENTITY])
    return seat


def _phase_for(game: GameState, form: Form[Any], named: str, past_lock: bool) -> str:
    clock = game.running()
    phase = dict(game.open_forms()).get(form)
    if phase is None:
        forms = listed((other.tab for other, _ in game.open_forms()), "and")
        takes = f"takes only {forms}" if forms else "takes no rows"
        raise Rejected(
            "form-not-open",
            f"It is too early or too late for this form: {game.phase} {takes}. Send it in its own phase.",
        )
    if named and normalize(named) != normalize(phase):
        raise Rejected(
            "wrong-phase", f"Its Phase is {quote(named)}, but it came in for {phase}. Send it again for {phase}."
        )
    if phase == game.phase and not (past_lock or form.after_lock or clock.takes_rows(game.now)):
        lock = clock.locked_since(game.now) or game.now
        raise Rejected(
            "late-row", f"It is late: {phase} locked at {in_words(lock, game.zone)}. Only the host can still enter it."
        )
    return phase
