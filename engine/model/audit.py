"""What became of each row, and the rows that stand (C4)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, Literal

from engine.model.entries import Command, PostedVote, Submission
from engine.model.forms import AnyOrder, Form
from engine.model.problems import Problem, Rejected
from engine.model.seats import Choice, Seat

Outcome = Literal["counted", "superseded", "dropped", "rejected", "ignored", "voided"]


@dataclass(slots=True)
class Ruling:
    """A row of `Audit`."""

    entry: Submission | Command
    phase: str
    player: Seat | None = None  # for a submission, set only once it has passed C3
    outcome: Outcome = "counted"
    why: str = ""
    note: str = ""  # how a name was read; it follows `why` in Audit, whatever becomes of the row
    code: str = ""  # the kind of problem, if the row was rejected or ignored
    warnings: tuple[Problem, ...] = ()
    retires: tuple[str, ...] = ()  # see `Command.retires`
    vote: PostedVote | None = None  # the reading of a post, for the Ledger to keep
    place: int = field(default=-1, compare=False)  # in the game's list of rulings, if its row may stand

    def warn(self, code: str, text: str) -> None:
        self.warnings += (Problem("warning", code, self.entry.source, text),)

    def reject(self, why: Rejected, outcome: Outcome = "rejected") -> None:
        self.outcome, self.code, self.why = outcome, why.code, str(why)


@dataclass(frozen=True, slots=True)
class AcceptedRow:
    """A submission that is from a player who may send it, and in time for `phase`."""

    player: Seat
    form: Form[Any]
    phase: str
    answers: Mapping[str, str]
    ruling: Ruling

    def __getitem__(self, question: str) -> str:
        return self.answers.get(question, "")


class StandingOrders(Generic[AnyOrder]):
    """The standing rows of one form and phase: one per player, the latest last."""

    def __init__(self) -> None:
        self.orders: dict[Seat, AnyOrder] = {}
        self.words: dict[Seat, str] = {}
        self.rulings: dict[Seat, Ruling] = {}
        self.unread: dict[Seat, Submission] = {}  # a player's later post, whose vote could not be read
        self.dropped: dict[Seat, str] = {}  # why a player's latest row has stopped counting

    def copy(self, rulings: Mapping[int, Ruling]) -> "StandingOrders[AnyOrder]":
        """`rulings` has the copy of each standing ruling, by the `id` of its original."""
        other: StandingOrders[AnyOrder] = StandingOrders()
        other.orders, other.words, other.unread = self.orders.copy(), self.words.copy(), self.unread.copy()
        other.dropped = self.dropped.copy()
        other.rulings = {player: rulings[id(ruling)] for player, ruling in self.rulings.items()}
        return other

    def put(self, row: AcceptedRow, order: AnyOrder, words: str) -> str:
        """Make `order` the sender's standing order. Return `words`, which describe it in their receipt."""
        self.drop(row.player, f"Row {row.ruling.entry.id} took its place.", "superseded")
        self.dropped.pop(row.player, None)
        self.orders[row.player] = order
        self.words[row.player] = row.ruling.why = words
        self.rulings[row.player] = row.ruling
        return words

    def drop(self, player: Seat, why: str, outcome: Outcome = "dropped") -> None:
        if ruling := self.rulings.pop(player, None):
            ruling.outcome, ruling.why = outcome, why
            del self.orders[player], self.words[player]
            self.unread.pop(player, None)
            if outcome == "dropped":
                self.dropped[player] = why

    def post_numbers(self) -> dict[Choice, str]:
        """Map each player whose standing row is a numbered post to its number."""
        entries = ((player, ruling.entry) for player, ruling in self.rulings.items())
        return {player: entry.number for player, entry in entries if isinstance(entry, Submission) and entry.number}
