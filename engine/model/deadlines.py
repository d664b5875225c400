"""When a phase opens, locks and reminds (C5). Every time here is aware and in UTC, so hours are elapsed hours."""

from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo

from engine.model.forms import Phase

BEGINNING = datetime.min.replace(tzinfo=UTC)


def deadline_after(opened: datetime, hours: float, time_of_day: time | None, zone: tzinfo) -> datetime:
    due = opened + timedelta(seconds=round(hours * 3600))
    if time_of_day is None:
        return due
    today = due.astimezone(zone).date()
    days = (today + timedelta(days=ahead) for ahead in range(3))
    moments = (datetime.combine(day, time_of_day, zone).astimezone(UTC) for day in days)
    return next(moment for moment in moments if moment >= due)


def in_words(moment: datetime, zone: tzinfo) -> str:
    """Write a moment like `Tue 2030-01-01 20:00 CET`, with seconds only if it has any."""
    local = moment.astimezone(zone)
    day = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")[local.weekday()]
    label = local.tzname() or ""
    clock = local.time().isoformat("seconds" if local.second else "minutes")
    return f"{day} {local.date()} {clock} {'UTC' + label if label[:1] in '+-' else label}"


@dataclass(slots=True)
class PhaseClock:
    """The phase being played, and its clock."""

    phase: Phase
    opened: datetime
    deadline: datetime | None
    triggered: datetime | None = None
    reminder: datetime | None = None  # the next one due
    held: bool = False  # reopened or rewound, and not extended since: it does not close by itself

    def locked_since(self, now: datetime) -> datetime | None:
        return min((moment for moment in (self.triggered, self.deadline) if moment and moment <= now), default=None)

    def is_overdue(self, now: datetime) -> bool:
        return self.deadline is not None and self.deadline <= now

    def takes_rows(self, at: datetime) -> bool:
        return self.triggered is None and (self.deadline is None or at <= self.deadline)

    def set_deadline(self, deadline: datetime, now: datetime, reminder_hours: float) -> None:
        self.deadline = deadline
        reminder = deadline - timedelta(hours=reminder_hours)
        self.reminder = reminder if now < reminder < deadline else None
