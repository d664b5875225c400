"""Work out a row's instant and its id. They go together, since the id of a sealed row tells which instant it had."""

import hashlib
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from engine.model.entries import THREAD
from sheets_sync.reading.cells import folded
from sheets_sync.reading.times import instant

Answers = Mapping[str, str]

HOST = "Host"
LIVE = timedelta(minutes=5)  # a running worker sees a row within this time
SKEW = timedelta(minutes=1)  # Google's clock may be this far ahead of ours


@dataclass(frozen=True, slots=True)
class Context:
    """What reading the rows needs to know about the game."""

    zones: Sequence[tzinfo] = (UTC,)  # the zone of a time that names none, then the Sheet's earlier zones
    date_order: str = ""
    now: datetime = datetime.max.replace(tzinfo=UTC)  # noqa: RUF009
    sealed: Mapping[str, datetime] = field(default_factory=dict)  # the ids in the Ledger, with their instants
    names: Sequence[str] = ()  # the roster's names and aliases
    known_tabs: Mapping[int, str] = field(default_factory=dict)  # the form that each Google tab id was recognised as
    former: tuple[tzinfo, datetime] | None = None  # the Sheet's zone before its last change, and when that was seen
    page_ids: Container[str] = frozenset()  # the rows that stand in `Page responses`


def row_id(form: str, at: datetime, player: str, answers: Answers, count: int = 0) -> str:
    """Hash a row. `count` is the number of identical rows above it. The id starts with a letter, so it stays text."""
    hashed = sorted([f"{question.casefold()}\t{folded(text)}" for question, text in answers.items() if text])
    parts = [form.casefold(), str(int(at.timestamp())), folded(player), str(count), *hashed]
    return ("h" if form == HOST else "r") + hashlib.sha256("\n".join(parts).encode()).hexdigest()[:13]


class RowIdentity(NamedTuple):
    id: str
    at: datetime
    zone: tzinfo
    warning: str = ""


class RowIdentifier:
    """Identifies the rows of one tab. Call it from the top down, since identical rows are told apart by a count."""

    def __init__(self, form: str, moments: Sequence[datetime | str], context: Context) -> None:
        self._form = form
        self._context = context
        self._moments = {index: moment for index, moment in enumerate(moments) if isinstance(moment, datetime)}
        self._instants = {index: _both_instants(moment, context.zones[0]) for index, moment in self._moments.items()}
        self._in_order, self._folds = _row_order(self._instants)
        self._counts: dict[str, int] = {}
        self._previous: datetime | None = None

    def identify(self, index: int, player: str, answers: Answers, deadline: datetime | None = None) -> RowIdentity:
        """`deadline` is the time that an `extend` names. It is read in the same zone as the row's timestamp."""
        zones = self._context.zones
        early, late = self._instants[index]
        at, zone, warning = early, zones[0], ""
        if early != late or len(zones) > 1:
            at, zone, warning = self._choose(index, player, answers, deadline)
        hashed = with_deadline(answers, deadline, zone)
        first, own = self._ids(at, player, hashed)
        sealed = self._context.sealed
        if at.second == 0 and sealed and own not in sealed and (exact := self._with_seconds(index, player, hashed)):
            at, warning = exact, ""
            first, own = self._ids(at, player, hashed)
        if self._form != THREAD:  # a post pasted twice is one post
            self._counts[first] = self._counts.get(first, 0) + 1
        self._previous = at
        return RowIdentity(own, at, zone, warning)

    def _choose(
        self, index: int, player: str, answers: Answers, deadline: datetime | None
    ) -> tuple[datetime, tzinfo, str]:
        """Choose among the instants that a row could mean: the sealed one, or else the likeliest with any warning."""
        zones = self._context.zones
        for zone in zones:
            for at in dict.fromkeys(_both_instants(self._moments[index], zone)):
                if self._ids(at, player, with_deadline(answers, deadline, zone))[1] in self._context.sealed:
                    return at, zone, ""
        early, late = self._instants[index]
        fold, warning = (0, "") if early == late else self._fold(index)
        at = late if fold else early
        if self._context.former:
            # The row may be from before the change. Of the times that it can have, a running worker sees the latest.
            zone, changed_at = self._context.former
            then = instant(self._moments[index], zone)
            if then <= changed_at and not then <= at <= self._context.now + SKEW:
                return then, zone, ""
        return at, zones[0], warning

    def _with_seconds(self, index: int, player: str, answers: Answers) -> datetime | None:
        """Excel drops the seconds when it saves a CSV file. The row is still the one that was sealed in that minute.

        Excel leaves a time with an offset as it is, so a row from a page neither loses its seconds nor is taken here.
        """
        if self._moments[index].tzinfo:
            return None
        for minute in dict.fromkeys(self._instants[index]):
            for at in self._unmatched_seals.get(minute, ()):
                own = self._ids(at, player, answers)[1]
                if own in self._context.sealed and own not in self._context.page_ids:
                    return at
        return None

    @cached_property
    def _unmatched_seals(self) -> dict[datetime, list[datetime]]:
        """The sealed instants that no row of this tab has, grouped by minute."""
        minutes: dict[datetime, list[datetime]] = {}
        for at in sorted(set(self._context.sealed.values()).difference(*self._instants.values())):
            minutes.setdefault(at.replace(second=0), []).append(at)
        return minutes

    def _ids(self, at: datetime, player: str, answers: Answers) -> tuple[str, str]:
        """Return the id of the first row that is identical to this one, and this row's own id."""
        first = row_id(self._form, at, player, answers)
        count = self._counts.get(first, 0)
        return first, row_id(self._form, at, player, answers, count) if count else first

    def _fold(self, index: int) -> tuple[int, str]:
        """Return 1 if the row is in the second pass through a repeated hour, else 0, and a warning if unsure."""
        early, late = self._instants[index]
        now = self._context.now
        if early < late:
            if late - SKEW > now:
                return 0, ""
            if index in self._folds:
                return self._folds[index], ""
            steps_back = self._in_order and self._previous and early < self._previous <= late
            if steps_back or now - late <= LIVE:
                return 1, ""
        return 0, clock_change_warning(self._moments[index], self._context.zones[0])


def with_deadline(answers: Answers, deadline: datetime | None, zone: tzinfo) -> Answers:
    return {**answers, "Value": instant(deadline, zone).isoformat()} if deadline else answers


def clock_change_warning(moment: datetime, zone: tzinfo) -> str:
    """Return a warning if the time came twice or never because the clocks changed."""
    early, late = _both_instants(moment, zone)
    wall = f"{moment:%Y-%m-%d %H:%M:%S}"
    if early > late:
        return f"The clocks skipped {wall}, so it is read as {early:%H:%M:%S} UTC. Check the Time zone setting."
    if early < late:
        second = moment.replace(tzinfo=moment.tzinfo or zone, fold=1).isoformat(" ")
        return f"{wall} came twice, as the clocks went back, and the first is taken. For the second, write {second}."
    return ""


def _both_instants(moment: datetime, zone: tzinfo) -> tuple[datetime, datetime]:
    """Return the two instants that a local time can mean. They differ only around a change of the clocks."""
    first = instant(moment, zone)
    return first, first if isinstance(moment.tzinfo or zone, timezone) else instant(moment, zone, 1)


def _row_order(instants: Mapping[int, tuple[datetime, datetime]]) -> tuple[bool, dict[int, int]]:
    """Return whether the tab runs forward in time, and the folds that a step back within a repeated hour reveals."""
    folds: dict[int, int] = {}
    if any(before[0] > after[1] for before, after in pairwise(instants.values()) if after[0] <= after[1]):
        return False, folds
    for repeated, group in groupby(instants, key=lambda index: instants[index][0] < instants[index][1]):
        run = list(group) if repeated else []
        steps = [after for before, after in pairwise(run) if instants[after] < instants[before]]
        if len(steps) > 1:
            return False, {}
        folds.update({index: int(index >= step) for step in steps for index in run})
    return True, folds
