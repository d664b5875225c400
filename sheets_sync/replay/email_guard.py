"""Hold a player's mail while their row has another player's address.

A new address is sent all of its seat's past messages, so sorting or shifting `Email` alone would mail out every role.
modsheet does not move the cells back, as it does with codes and links, because the host types this column.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import dropwhile

from engine.core.report import GameReport
from engine.model.entries import SetupRow
from engine.model.names import normalize
from engine.model.problems import Problem
from engine.model.seats import Seat
from sheets_sync.ledger.records import Sealed


def hold_shifted_emails(report: GameReport, sealed: Sealed, problems: list[Problem]) -> GameReport:
    """Return `report` without the addresses that first belonged to another seat. Add a warning for each."""
    if sealed.start is None:
        return report
    owners = _first_owners(report, dropwhile(sealed.start.setup["Players"].__ne__, sealed.rosters))
    shifted = {seat: own for seat, own in report.keys.items() if seat not in owners.get(normalize(own.email), [seat])}
    # A `replace` or a `recode` confirms the address, unless other seats show that the whole column has moved.
    if not shifted or shifted.keys() <= {ruling.player for ruling in report.rulings if ruling.retires}:
        return report
    for seat, own in shifted.items():
        text = (
            f"This Email was that of {owners[normalize(own.email)][0]}, so nothing is mailed to {seat}. If a column "
            f"was sorted or shifted alone, undo that. If it is meant, give the host command recode for {seat}."
        )
        problems += [Problem("warning", "shifted-email", own.line.source, text, f"{seat}")] if own.line else []
    return replace(report, keys={**report.keys, **{seat: own._replace(email="") for seat, own in shifted.items()}})


def _first_owners(report: GameReport, rosters: Iterable[Iterable[SetupRow]]) -> dict[str, list[Seat]]:
    """Map each address to the seats that had it in the first roster where it appears."""
    seats = {normalize(name): seat for seat, names in report.holders.items() for name in names}
    owners: dict[str, list[Seat]] = {}
    for roster in rosters:
        new: dict[str, list[Seat]] = {}
        for row in roster:
            if "@" in row["Email"] and (seat := seats.get(normalize(row["Player"]))):
                new.setdefault(normalize(row["Email"]), []).append(seat)
        owners = new | owners
    return owners
