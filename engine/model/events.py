"""The engine's output. Every event names its audience, and readers get events only through `seen_by` (C10).

Text may hold seats' markers: `fill_names` turns them into names.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import StrEnum
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeVar

from engine.model.forms import Form
from engine.model.seats import Choice, Seat, joined

Reader = Seat | Literal["host", "public"]


@dataclass(frozen=True, slots=True)
class Audience:
    public: bool = False
    host: bool = True
    on_reveal: bool = False
    seats: tuple[Seat, ...] = ()

    def includes(self, reader: Reader, revealed: bool) -> bool:
        if reader == "host":
            return self.host
        return self.public or (revealed and self.on_reveal) or reader in self.seats


HOST = Audience()
EVERYONE = Audience(public=True)
ON_REVEAL = Audience(on_reveal=True)
ALL_BUT_HOST = Audience(public=True, host=False)  # for the public stand-in of something the host sees in full


@lru_cache(maxsize=4096)
def only(*seats: Seat) -> Audience:
    return Audience(seats=seats)


@dataclass(frozen=True, slots=True)
class Event:
    audience: Audience
    phase: str


@dataclass(frozen=True, slots=True)
class Message(Event):
    """A row of `Messages`. Its id hashes `to`, `kind`, `cause`, `phase`, `about` and `result`, never `text`."""

    to: Seat
    kind: str
    about: str
    result: str
    text: str
    cause: str
    at: datetime | None = field(default=None, compare=False)
    lasting: str | None = field(default=None, compare=False)  # if not all of `text` stays true, the part that does
    slot: str = field(default="", compare=False)  # a later message to the player with the same slot replaces this one

    @property
    def is_result(self) -> bool:
        """True for a role or a result. These are sealed, and are corrected when history changes."""
        return self.kind not in ("receipt", "rejected", "reminder", "correction", "host", "team")


ABANDONED = "Abandoned"


class Cause(StrEnum):
    """How a player died. The values are those of the `Cause` column, and the Ledger hashes them."""

    LYNCHED = "lynched"
    KILLED = "killed"
    MODKILLED = "modkilled"
    EXECUTED = "executed"
    SACRIFICED = "sacrificed"
    WIPED_OUT = "wiped out"
    TERMINATED = "terminated"


@dataclass(frozen=True, slots=True)
class Winner:
    """How a game ended: with a winning team or in a draw, and with the players who won by themselves."""

    team: str = ""
    players: tuple[Seat, ...] = ()
    draw: bool = False

    @property
    def sides(self) -> list[Choice]:
        sides: list[Choice] = ["Draw" if self.draw else self.team, *self.players]
        return [side for side in sides if side] or ["Nobody"]

    @property
    def sentence(self) -> str:
        return {"Draw": "It is a draw.", "Nobody": "Nobody wins.", ABANDONED: "The game is abandoned."}.get(
            str(self), f"Winner: {self}."
        )

    def __str__(self) -> str:
        return joined(self.sides)


@dataclass(frozen=True, slots=True)
class Death(Event):
    player: Seat
    cause: Cause
    janitored: bool = False


@dataclass(frozen=True, slots=True)
class Revived(Event):
    """The host has brought a player back. Their `Death` stays in history."""

    player: Seat


@dataclass(frozen=True, slots=True)
class Flip(Event):
    """What a death shows. It is apart from the `Death`, since fewer may see it."""

    player: Seat
    team: str
    role: str

    @property
    def shown(self) -> str:
        """The flip as text: `Town, Cop`, or just the role in a game without teams."""
        return ", ".join(filter(None, (self.team, self.role)))


@dataclass(frozen=True, slots=True)
class Unmasked(Event):
    """Who a player was, as `reveal` publishes it."""

    player: Seat
    team: str
    role: str


@dataclass(frozen=True, slots=True)
class Opened(Event):
    at: datetime


@dataclass(frozen=True, slots=True)
class Voted(Event):
    """A change in a running public vote. With no `choice`, the vote is withdrawn or falls away."""

    player: Seat
    choice: Choice
    at: datetime


class Tally(NamedTuple):
    candidate: Choice
    votes: int | None  # None where the count is secret
    voters: tuple[Choice, ...] = ()
    result: str = ""


@dataclass(frozen=True, slots=True)
class Count(Event):
    tab: Literal["Tallies", "Nominations"]
    rows: tuple[Tally, ...]  # in the order shown


@dataclass(frozen=True, slots=True)
class TimelineRow(Event):
    """A row of `Timeline`, beside those that deaths and counts make."""

    event: str
    player: Choice = ""
    detail: str = ""


@dataclass(frozen=True, slots=True)
class ActionRecord(Event):
    """A row of `Actions`."""

    player: Seat
    action: str
    aimed_at: tuple[Choice, ...]
    landed_on: tuple[Choice, ...]
    outcome: str
    why: str


class OwnMarkup(str):
    """A line of the host's, whose BBCode or Markdown is meant, and is not escaped (H8)."""

    __slots__ = ()


PostLine = str | tuple[str, str]
"""Plain text, or a lead in bold and the text after it. An empty line parts paragraphs. None of it is markup."""


@dataclass(frozen=True, slots=True)
class Post(Event):
    kind: str
    title: str
    lines: tuple[PostLine, ...]
    running: bool = False  # describes the present moment, and will be replaced
    at: datetime | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class OldTimeline(Event):
    """A history as it stood when the next replaced it, with the names of that day (T15)."""

    number: int
    history: tuple[Event, ...]
    successor: tuple[Event, ...]
    names: Mapping[Seat, str]
    cause: tuple[Event, ...] = ()  # facts that name the trips which ended it


@dataclass(frozen=True, slots=True)
class StatusItem(Event):
    """A row of `Status`, or, if addressed to players, a line on their pages."""

    name: str
    value: str


class Activity(NamedTuple):
    last_seen: datetime | None = None
    last_contact: str = ""
    prods: int = 0
    excused_until: datetime | None = None  # silence counts from the last prod, or from a replacement
    away_until: datetime | None = None


@dataclass(frozen=True, slots=True)
class SeatStatus(Event):
    """What only the host knows of a seat, for `Seats` (H4)."""

    player: Seat
    uses_left: str
    activity: Activity = field(compare=False)


@dataclass(frozen=True, slots=True)
class RolePM(Event):
    """A player's present team and role, with the text of their role message."""

    player: Seat
    team: str
    role: str
    text: str


@dataclass(frozen=True, slots=True)
class OpenForm(Event):
    """A form that a player may send now for `phase`, what stands for them, and the list they last ranked on it."""

    player: Seat
    form: Form[Any]
    stands: str
    last_ranking: tuple[Choice, ...] = ()  # however its names were spelled
    dropped: str = ""  # why their latest row has stopped counting


@dataclass(frozen=True, slots=True)
class Drawn(Event):
    """A draw, with its items in drawn order and spelled as they were hashed (C6)."""

    label: str
    items: tuple[str, ...]
    seed: str


Kind = TypeVar("Kind", bound=Event)


def of_kind(kind: type[Kind], events: Iterable[Event]) -> list[Kind]:
    return [event for event in events if isinstance(event, kind)]


def dead_players(events: Iterable[Event]) -> dict[Seat, Death]:
    """Map each player who is dead after these events to their latest death."""
    dead = {}
    for event in events:
        if isinstance(event, Death):
            dead[event.player] = event
        elif isinstance(event, Revived):
            dead.pop(event.player, None)
    return dead


def flips_by_death(events: Iterable[Event]) -> dict[tuple[str, Seat], Flip]:
    """Key each flip by its phase and player. A reader who sees two flips of one death gets the fuller one."""
    return {(flip.phase, flip.player): flip for flip in of_kind(Flip, events)}


def seen_by(reader: Reader, events: Iterable[Event], *, revealed: bool = False) -> list[Event]:
    return [
        _old_timeline_seen_by(reader, event, revealed) if isinstance(event, OldTimeline) else event
        for event in events
        if event.audience.includes(reader, revealed)
    ]


def _old_timeline_seen_by(reader: Reader, old: OldTimeline, revealed: bool) -> OldTimeline:
    # The histories ignore `revealed`: a frozen tab never changes.
    return replace(
        old,
        history=tuple(seen_by(reader, old.history)),
        successor=tuple(seen_by(reader, old.successor)),
        cause=tuple(seen_by(reader, old.cause, revealed=revealed)),
    )
