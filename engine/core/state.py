"""The state of one game. It is plain data, so it can be copied for a preview or kept as a checkpoint."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from typing import Any, Self

from engine.model.audit import Ruling, StandingOrders
from engine.model.credentials import CredentialStore
from engine.model.deadlines import BEGINNING, PhaseClock, in_words
from engine.model.draws import Draws
from engine.model.entries import Amendment, Setup, SetupRow
from engine.model.events import EVERYONE, Activity, Cause, Event, Message, Post, PostLine, Voted, Winner, only
from engine.model.forms import AnyOrder, Form
from engine.model.names import Names, match
from engine.model.problems import Problem, Rejected
from engine.model.seats import Choice, Seat
from engine.model.settings import VOTE_WORD, Setting, Settings, Value
from engine.model.spec import RulesetSpec
from engine.model.vote_word import reword

_NO_ACTIVITY = Activity()
NAMED_IN_VAIN = "A night action that names them will fail."  # C7: said of a player who is modkilled at night


@dataclass(frozen=True, slots=True)
class ClosedPhase:
    """A phase that has ended, with the events that its end settled. The Ledger seals a digest of this (C8)."""

    phase: str
    by: str  # the id of the command that ended it
    at: datetime
    locked: datetime  # when it stopped taking rows: its lock, or its close if a form stayed open after that
    settled: tuple[Event, ...]
    winner: Winner | None
    ahead: tuple[str, ...]  # the coming phases that it took rows for


@dataclass(slots=True, eq=False)
class GameState:
    ruleset: RulesetSpec
    setup: Setup
    zone: tzinfo
    settings: Settings
    next_settings: Settings  # those that hold from the next phase on
    names: Names
    roster: Mapping[Seat, SetupRow]
    credentials: CredentialStore
    draw: Draws
    alive: dict[Seat, None]  # a set that keeps roster order
    setup_problems: tuple[Problem, ...]
    alias_problems: tuple[Problem, ...] = ()
    amendment: Amendment | None = None  # the latest edit of `Players`
    now: datetime = BEGINNING
    phase_clock: PhaseClock | None = None
    winner: Winner | None = None
    revealed: bool = False
    timeline: int = 1
    public_at: datetime | None = None  # the time of the latest row that changed something public
    history: list[Event] = field(default_factory=list)  # what is true: deaths, counts and actions
    messages: list[Event] = field(default_factory=list)  # what was sent or posted, which is never taken back
    closes: list[ClosedPhase] = field(default_factory=list)
    rulings: list[Ruling] = field(default_factory=list)
    last_answers: dict[tuple[Seat, str], Mapping[str, str]] = field(default_factory=dict)  # by player and form
    orders: dict[tuple[str, str], StandingOrders[Any]] = field(default_factory=dict)  # by form and phase
    doomed: dict[Seat, str] = field(default_factory=dict)  # whom the host kills at the close, each with their flip
    given_results: dict[Seat, str] = field(default_factory=dict)  # the host's, for the next close
    activity: dict[Seat, Activity] = field(default_factory=dict)
    former_names: tuple[tuple[datetime, Mapping[Seat, str]], ...] = ()  # the names until each replacement
    host_recodes: int = 0  # how often the link of the host's page was renewed
    has_added_winners: bool = False
    history_settled: int = 0  # how many events of `history` belong to a close already
    messages_settled: int = 0
    ruleset_state: Any = None  # the ruleset's own data, which has a `copy` method too

    def copy(self) -> Self:
        """Return a state that can be played on without changing this one. Immutable parts are shared."""
        # A ruling changes only while its row stands for a phase that has not closed, so the others are shared too.
        closed = {one.phase for one in self.closes} - {self.phase}
        live = {place: one for place, one in self.orders.items() if place[1] not in closed}
        standing = {id(ruling): replace(ruling) for one in live.values() for ruling in one.rulings.values()}
        rulings = self.rulings.copy()
        for ruling in standing.values():
            if ruling.place >= 0:
                rulings[ruling.place] = ruling
        names = self.names.copy()
        return replace(
            self,
            names=names,
            credentials=self.credentials.copy(names),
            draw=self.draw.copy(),
            alive=self.alive.copy(),
            phase_clock=copy(self.phase_clock),
            history=self.history.copy(),
            messages=self.messages.copy(),
            closes=self.closes.copy(),
            rulings=rulings,
            last_answers=self.last_answers.copy(),
            doomed=self.doomed.copy(),
            given_results=self.given_results.copy(),
            activity=self.activity.copy(),
            orders=self.orders | {place: one.copy(standing) for place, one in live.items()},
            ruleset_state=self.ruleset_state and self.ruleset_state.copy(),
        )

    @property
    def phase(self) -> str:
        return self.phase_clock.phase.name if self.phase_clock else ""

    @property
    def deadline(self) -> str:
        """The deadline in words, for a post or a message."""
        return in_words(self.phase_clock.deadline, self.zone) if self.phase_clock and self.phase_clock.deadline else ""

    def reword(self, text: str) -> str:
        """Put the game's vote word into a sentence of modsheet's own (H8)."""
        return reword(text, self.settings.get(VOTE_WORD))

    def reword_lines(self, lines: Iterable[PostLine]) -> list[PostLine]:
        return [
            self.reword(line) if isinstance(line, str) else (self.reword(line[0]), self.reword(line[1]))
            for line in lines
        ]

    def setting_for(self, phase: str, setting: Setting[Value]) -> Value:
        """A row that is sent ahead is judged by the value that its own phase will have (C7)."""
        return (self.settings if phase == self.phase else self.next_settings)[setting]

    def running(self) -> PhaseClock:
        """Return the open phase, or reject the row that needs one."""
        if self.phase_clock is None:
            raise Rejected("not-started", "The game has not started. Send this again after the start.")
        if self.winner:
            raise Rejected("game-over", "The game is over, so this comes too late.")
        return self.phase_clock

    def standing(self, form: Form[AnyOrder], phase: str = "") -> StandingOrders[AnyOrder]:
        """Return the orders that stand on `form`, for the open phase unless another is named."""
        place = form.name, phase or self.phase
        if place not in self.orders:
            self.orders[place] = StandingOrders()
        return self.orders[place]

    def open_forms(self) -> list[tuple[Form[Any], str]]:
        """List the forms that take rows now, each with the phase that its rows are for."""
        phase = self.phase_clock.phase if self.phase_clock else None
        return [*((form, phase.name) for form in phase.forms), *phase.ahead] if phase else []

    def roster_cell(self, seat: Seat, column: str) -> str:
        """Read a cell of the seat's row in `Players`, as it was last edited."""
        rows = self.amendment.players if self.amendment else (self.roster[seat],)
        if not any(column in row.cells for row in rows):
            return ""
        own = (row for name in self.names.held[seat][::-1] for row in rows if match(row["Player"], [name]))
        return next((row[column] for row in own), "")

    def note_activity(self, seat: Seat, **fields: Any) -> None:
        self.activity[seat] = self.activity.get(seat, _NO_ACTIVITY)._replace(**fields)

    def drop_rows(self, player: Seat, why: str) -> None:
        for form, phase in self.open_forms():
            self.standing(form, phase).drop(player, why)

    def living(self, text: str, question: str) -> Seat:
        """Return the living player whom an answer names, or reject the row."""
        player = self.names.player(text, question)
        if player not in self.alive:
            raise Rejected("dead-target", f"{question}: {player} is dead. Name a living player.")
        return player

    def alphabetical(self, players: Iterable[Seat]) -> list[Seat]:
        return sorted(players, key=lambda seat: self.names.shown[seat].casefold())

    def tell(
        self,
        to: Seat,
        kind: str,
        text: str,
        *,
        about: Choice = "",
        result: str = "",
        phase: str = "",
        cause: str = "",
        lasting: str | None = None,
        slot: str = "",
    ) -> None:
        # The cause defaults to the time. Another player's row id would not do, because it hashes their secrets.
        cause, phase = cause or self.now.isoformat(), phase or self.phase
        self.messages.append(
            Message(only(to), phase, to, kind, str(about), result, text, cause, self.now, lasting, slot)
        )

    def post(self, kind: str, title: str, lines: Iterable[PostLine]) -> None:
        self.public_at = self.now
        self.messages.append(Post(EVERYONE, self.phase, kind, title, tuple(lines), at=self.now))

    def running_count(self, lines: Iterable[PostLine]) -> Post:
        title = f"Vote count, {self.phase}"
        return Post(EVERYONE, self.phase, "vote count", title, tuple(self.reword_lines(lines)), running=True)

    def show_vote(self, player: Seat, choice: Choice = "") -> None:
        self.public_at = self.now
        self.messages.append(Voted(EVERYONE, self.phase, player, choice, self.now))

    def post_removal(self, cause: Cause, death: Iterable[PostLine], what_follows: Iterable[PostLine]) -> None:
        """Call this after victory is judged, since `what_follows` is left out if the game is over."""
        kind = "modkill" if cause is Cause.MODKILLED else "death"
        self.post(kind, f"A {kind}", [*death, *(() if self.winner else what_follows)])

    def rewrite_history(self, history: Iterable[Event], alive: Iterable[Seat]) -> None:
        """Replace the past. The next close then seals all of it."""
        self.history, self.alive, self.history_settled = list(history), dict.fromkeys(sorted(alive)), 0
