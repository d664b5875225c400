"""`GameReport`: the read-only result of a replay, from which every tab and page is built."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, Literal

from engine.core.activity import due_a_prod, prod_times
from engine.core.posts import doubtful_hammers
from engine.core.replay import replay
from engine.core.rules import Rules
from engine.core.ruleset import GameConfig, Ruleset
from engine.core.state import ClosedPhase, GameState
from engine.model.audit import Ruling
from engine.model.credentials import Credentials
from engine.model.deadlines import PhaseClock
from engine.model.draws import seed_hash
from engine.model.entries import Entry
from engine.model.events import (
    EVERYONE,
    HOST,
    ON_REVEAL,
    ActionRecord,
    Activity,
    Drawn,
    Event,
    Message,
    OpenForm,
    Post,
    Reader,
    SeatStatus,
    StatusItem,
    Voted,
    dead_players,
    of_kind,
    only,
    seen_by,
)
from engine.model.forms import CONTACT, Form, Shape
from engine.model.problems import Problem, Rejected, listed
from engine.model.seats import Choice, Seat, fill_names, joined
from engine.model.settings import IDENTITY, PROD_HOURS, VOTE_WORD, Settings
from engine.model.vote_word import reword

State = Literal["not started", "open", "locked", "over"]
PUBLIC_CHANGE = "Last public change"


@dataclass(frozen=True)
class GameReport:
    ruleset: Ruleset
    settings: Settings  # as in force now
    zone: tzinfo
    state: State
    phase_clock: PhaseClock | None
    locked: datetime | None
    names: dict[Seat, str]
    holders: Mapping[Seat, tuple[str, ...]]  # everybody who has held the seat, the first one first
    keys: Mapping[Seat, Credentials]
    events: tuple[Event, ...]  # unfiltered: go through `seen_by`
    history: tuple[Event, ...]  # those of `events` that are the past, as it is true now
    revealed: bool
    rulings: tuple[Ruling, ...]
    setup_problems: tuple[Problem, ...]  # of the set-up, and of the open phase
    closes: tuple[ClosedPhase, ...]
    next_settings: Settings
    rules: Rules  # a copy, on which a page can try a player's choices
    next_prod: datetime | None  # when the next player falls due a prod
    owed_results: tuple[Seat, ...]  # whose home-made abilities have landed, and still lack the host's result (H3)
    _outlines: dict[Reader, list[Event]] = field(default_factory=dict, init=False, compare=False, repr=False)

    @property
    def phase(self) -> str:
        return self.phase_clock.phase.name if self.phase_clock else ""

    def seen_by(self, reader: Reader) -> list[Event]:
        return seen_by(reader, self.events, revealed=self.revealed)

    def outline(self, reader: Reader) -> list[Event]:
        """Return what `reader` may see, without the messages and single votes that make up most of a long game."""
        if reader not in self._outlines:
            self._outlines[reader] = seen_by(reader, self.outline_events, revealed=self.revealed)
        return self._outlines[reader]

    @cached_property
    def outline_events(self) -> list[Event]:
        """The events of every outline, unfiltered."""
        return [event for event in self.events if type(event) not in (Message, Voted)]

    @cached_property
    def messages(self) -> list[Message]:
        """Every message, unfiltered."""
        return [event for event in self.events if type(event) is Message]

    def status(self, reader: Reader) -> dict[str, str]:
        """Return the `Status` items that `reader` may see, by name."""
        return {item.name: item.value for item in of_kind(StatusItem, self.outline(reader))}

    def code_of(self, seat: Seat) -> str:
        """Return the code that the player needs for the forms, if this game asks for one."""
        return self.keys[seat].code if self.settings[IDENTITY] == "code" else ""

    @property
    def vote_word(self) -> str:
        return self.settings.get(VOTE_WORD)

    def reword(self, text: str) -> str:
        """Put the game's vote word into a sentence of modsheet's own (H8)."""
        return reword(text, self.vote_word)

    def names_at(self, moment: datetime | None) -> Mapping[Seat, str]:
        """Return the names of the players who held the seats then (H6)."""
        return next((names for until, names in self.rules.game.former_names if moment and moment <= until), self.names)

    def as_posted(self, post: Post) -> Post:
        """Spell the post's names as they were when it was published."""
        spell = partial(fill_names, names=self.names_at(post.at))
        lines = (spell(line) if isinstance(line, str) else (spell(line[0]), spell(line[1])) for line in post.lines)
        return replace(post, title=spell(post.title), lines=tuple(lines))

    @property
    def seat_names(self) -> dict[Seat, str]:
        """Name each seat with all its holders, as in `Zoë (replacing Ada)`."""
        earlier = {seat: listed(held[-2::-1]) for seat, held in self.holders.items() if held[1:]}
        return self.names | {seat: f"{self.names[seat]} (replacing {text})" for seat, text in earlier.items()}

    def fill_names(self, text: object) -> str:
        return fill_names(str(text), self.names)


def replay_and_report(config: GameConfig, entries: Iterable[Entry], now: datetime) -> GameReport:
    return report_on(replay(config, entries, now))


def report_on(rules: Rules) -> GameReport:
    """Build the report. The game is not changed, and the report does not change when the game goes on."""
    game = rules.game
    assert isinstance(game.ruleset, Ruleset)
    state = _state(game)
    draws = (Drawn(HOST if secret else ON_REVEAL, "", *draw, game.draw.seed) for draw, secret in game.draw.made.items())
    present = (*_status(game, state), *_present(rules, state), *draws)
    owed: tuple[Seat, ...] = ()
    if state in ("open", "locked"):
        closing = rules.copy()
        preview = _preview_close(closing)
        custom = _custom_actions(closing.game) if state == "locked" else []
        owed = tuple(act.player for act in custom if act.landed_on and act.player not in game.given_results)
        preview = " ".join([preview, *(_explain_custom(act, owed) for act in custom)])
        present += (StatusItem(HOST, game.phase, "If closed now", preview),)
    kept = rules.copy()
    hammers, clock = tuple(doubtful_hammers(rules)), game.phase_clock
    return GameReport(
        ruleset=game.ruleset,
        settings=game.settings,
        zone=game.zone,
        state=state,
        phase_clock=replace(clock, held=clock.held or bool(hammers)) if clock else None,
        locked=game.phase_clock.locked_since(game.now) if game.phase_clock else None,
        names=dict(game.names.shown),
        holders=dict(game.names.held),
        keys={seat: game.credentials.keys(seat) for seat in game.roster},
        events=(*game.history, *game.messages, *present),
        history=tuple(game.history),
        revealed=game.revealed,
        rulings=tuple(sorted(kept.game.rulings, key=attrgetter("entry.at"))),
        setup_problems=(*game.setup_problems, *game.alias_problems, *hammers),
        closes=tuple(game.closes),
        next_settings=game.next_settings,
        rules=kept,
        next_prod=min((due for due in prod_times(rules).values() if due > game.now), default=None),
        owed_results=owed,
    )


def _custom_actions(closed: GameState) -> list[ActionRecord]:
    settled = closed.closes[-1].settled if closed.closes and not closed.closes[-1].by else ()
    return [act for act in of_kind(ActionRecord, settled) if act.action == "custom"]


def _explain_custom(act: ActionRecord, owed: tuple[Seat, ...]) -> str:
    if not act.landed_on:
        return f"{act.player}'s custom {'is blocked' if act.outcome == 'blocked' else 'fails'}."
    wait = f", and waits for your command result for {act.player}" if act.player in owed else ""
    return f"{act.player}'s custom lands on {listed(act.landed_on)}{wait}."


def _state(game: GameState) -> State:
    if game.phase_clock is None:
        return "not started"
    if game.winner:
        return "over"
    return "locked" if game.phase_clock.locked_since(game.now) else "open"


def _status(game: GameState, state: State) -> Iterator[StatusItem]:
    deadline = game.phase_clock.deadline if game.phase_clock and state != "over" else None
    items = {
        "Phase": game.phase,
        "State": state,
        "Deadline": f"{deadline.astimezone(game.zone):%Y-%m-%d %H:%M:%S}" if deadline else "",
        "Alive": joined(game.alive),
        "Winner": str(game.winner or ""),
        "Timeline": str(game.timeline),
        "Seed hash": seed_hash(game.draw.seed) if game.phase_clock else "",
        "Time zone": str(game.zone),
        PUBLIC_CHANGE: game.public_at.astimezone(game.zone).isoformat(" ", "seconds") if game.public_at else "",
        **({"Seed": game.draw.seed} if game.revealed else {}),
    }
    return (StatusItem(EVERYONE, game.phase, name, value) for name, value in items.items())


def _present(rules: Rules, state: State) -> Iterator[Event]:
    game = rules.game
    running = state in ("open", "locked")
    if state == "not started":
        yield from rules.preview()
    if running:
        yield from rules.present()
        yield StatusItem(HOST, game.phase, "Waiting for", joined(rules.waiting_for()))
        if game.settings[PROD_HOURS]:
            yield StatusItem(HOST, game.phase, "Due a prod", joined(due_a_prod(rules)))
    for seat in game.roster:
        if game.phase_clock:
            yield rules.role_with_note(seat)
            yield SeatStatus(HOST, game.phase, seat, rules.uses_left(seat), game.activity.get(seat, Activity()))
        for form, phase in game.open_forms() if running else ():
            if (seat in game.alive or form.from_dead) and rules.invites(seat, form):
                standing = game.standing(form, phase)
                stands, dropped = standing.words.get(seat, ""), standing.dropped.get(seat, "")
                ranking = _ranking(game, form, game.last_answers.get((seat, form.name), {}))
                yield OpenForm(only(seat), phase, seat, form, stands, ranking, dropped)
        yield OpenForm(only(seat), game.phase, seat, CONTACT, "")


def _ranking(game: GameState, form: Form[Any], answers: Mapping[str, str]) -> tuple[Choice, ...]:
    for question in form.questions:
        if question.shape is Shape.RANKING:
            with suppress(Rejected):  # an alias in it has lapsed since
                return tuple(game.names.several(answers.get(question.title, ""), question.title, question.words))
    return ()


def _preview_close(rules: Rules) -> str:
    """Close the open phase, and say what that did."""
    game = rules.game
    clock = game.running()
    if clock.phase.ends_on != "close":
        return f"Nothing: {game.phase} ends with the command {clock.phase.ends_on}."
    dead_before, timeline = dead_players(game.history), game.timeline
    try:
        rules.end_phase("", rules.close)
    except Rejected as why:
        return f"It would be refused. {why}"
    dead = dead_players(game.history)
    effects = [f"Timeline {game.timeline} begins."] if game.timeline != timeline else []
    effects += [f"{player} lives again." for player in dead_before if player not in dead]
    effects += [
        f"{player} is {game.reword(death.cause)}{'' if death.phase == clock.phase.name else f' in {death.phase}'}."
        for player, death in dead.items()
        if dead_before.get(player) != death
    ] or ["Nobody dies."]
    return " ".join([*effects, f"The game ends. Winner: {game.winner}." if game.winner else f"{game.phase} opens."])
