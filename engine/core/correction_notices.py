"""Tell the players what a correction has changed (C7)."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from engine.core.command_args import read_submit
from engine.core.state import GameState
from engine.core.submissions import form_of, still_stands
from engine.model.audit import Ruling
from engine.model.entries import Command, Submission
from engine.model.events import (
    EVERYONE,
    Count,
    Death,
    Event,
    Message,
    OldTimeline,
    Post,
    PostLine,
    flips_by_death,
    of_kind,
    only,
    seen_by,
)
from engine.model.names import normalize
from engine.model.problems import listed
from engine.model.seats import Seat, joined


def notices(old: GameState, new: GameState, cause: str, *, reopened: str = "") -> list[Event]:
    """Make a post if anything public changed, and a message for each player whose results or life changed."""
    # A reopened phase's count is left out of the comparison, because that vote is running again.
    past = [event for event in old.history if not (isinstance(event, Count) and event.phase == reopened)]
    lines = [*public_changes(new, past, new.history), *_timeline_changes(old, new)]
    if reopened:
        deadline = f" Its deadline is {new.deadline}." if new.deadline else ""
        lines.insert(0, f"The close of {reopened} is undone, and the phase is back as it was.{deadline}")
    if old.winner != new.winner:
        lines.append(f"The winner is now {new.winner}." if new.winner else "The game goes on.")
    said: list[Event] = (
        [Post(EVERYONE, new.phase, "correction", "A correction", tuple(lines), at=new.now)] if lines else []
    )
    before, after = _results(old), _results(new)
    for seat in new.roster:
        was, now = before.get(seat, {}), after.get(seat, {})
        changes = [f"No longer true: {text}" for result, text in was.items() if result not in now]
        changes += [f"True now: {text}" for result, text in now.items() if result not in was]
        if (seat in old.alive) != (seat in new.alive):
            changes.append("You are alive after all." if seat in new.alive else "You are now dead.")
        if changes:
            text = "\n".join(["The host has made a correction.", *changes])
            said.append(Message(only(seat), new.phase, seat, "correction", "", "", text, cause, new.now))
    return said


def tell_of_struck_row(game: GameState, struck: Ruling, cause: str) -> None:
    """Tell a player that the host has voided a row that they sent, or that the host entered for them."""
    entry = struck.entry
    if struck.player is None or struck.outcome not in ("counted", "superseded"):
        return
    if isinstance(entry, Submission):
        form = form_of(game, entry)
    else:
        form = read_submit(game, entry.value)[0] if normalize(entry.action) == "submit" else None
    if form:
        stands = still_stands(game, struck.player, form)
        text = f"The host has struck one of your {form.name} rows for {struck.phase}."
        game.tell(struck.player, "correction", f"{text} {stands}".strip(), cause=cause, lasting=text)


def tell_of_undone_replacement(game: GameState, seat: Seat, newcomer: str) -> None:
    game.post("correction", "A correction", [(newcomer, f" does not replace {seat} after all.")])
    game.tell(seat, "host", "The host has undone your replacement, so the seat is yours again.", about="code")


def resealing_notices(game: GameState, accept: Command) -> list[Event]:
    """Announce an `accept`. The Ledger has only hashes of the old results, so this says only what is true now (C8)."""
    said: list[Event] = []
    if phases := [reseal.phase for reseal in accept.reseals if reseal.public]:
        facts = _public_facts(game, (event for event in game.history if event.phase in phases))
        lines: list[PostLine] = [f"The outcome of {listed(phases)} was wrong."]
        lines += [("True now", f": {fact}") for fact in facts]
        said.append(Post(EVERYONE, game.phase, "correction", "A correction", tuple(lines), at=game.now))
    settled = {closed.phase: of_kind(Message, closed.settled) for closed in game.closes}
    for seat in game.roster:
        if phases := [reseal.phase for reseal in accept.reseals if seat in reseal.seats]:
            own = [told for phase in phases for told in settled.get(phase, ()) if told.to == seat and told.is_result]
            truth = [f"True now: {told.text}" for told in own] or ["You have no result for it."]
            text = "\n".join([f"The host has corrected your results of {listed(phases)}.", *truth])
            said.append(Message(only(seat), game.phase, seat, "correction", "", "", text, accept.id, game.now))
    return said


def public_changes(game: GameState, old: Sequence[Event], new: Sequence[Event]) -> list[PostLine]:
    """List the public deaths and counts that one history has and the other lacks."""
    was, now = _public_facts(game, old), _public_facts(game, new)
    return [
        *(("No longer true", f": {fact}") for fact in was if fact not in now),
        *(("True now", f": {fact}") for fact in now if fact not in was),
    ]


def _timeline_changes(old: GameState, new: GameState) -> Iterator[str]:
    """Name the frozen timelines that the correction changed. The present one may be unchanged (T15)."""
    was, now = ({past.number: past.history for past in of_kind(OldTimeline, game.messages)} for game in (old, new))
    for number in sorted(was.keys() & now.keys()):
        if public_changes(new, was[number], now[number]):
            yield f"The tab Timeline {number} is corrected."
    if old.timeline != new.timeline:
        yield f"This is now Timeline {new.timeline}, not {old.timeline}."


def _public_facts(game: GameState, history: Iterable[Event]) -> dict[str, None]:
    seen = seen_by("public", history)
    flips = {death: f" ({flip.shown})" for death, flip in flips_by_death(seen).items()}
    facts = []
    for event in seen:
        if isinstance(event, Death):
            flip = flips.get((event.phase, event.player), "")
            facts.append(f"{event.player}{flip} was {game.reword(event.cause)} in {event.phase}.")
        elif isinstance(event, Count):
            for candidate, votes, voters, result in event.rows:
                count = f"had {votes} {'vote' if votes == 1 else 'votes'}" if votes is not None else f"was {result}"
                named = f" ({joined(sorted(voters, key=str))})" if voters else ""
                facts.append(f"In {event.phase}, {game.reword(str(candidate))} {count}{named}.")
    return dict.fromkeys(facts)


def _results(game: GameState) -> dict[Seat, dict[tuple[object, ...], str]]:
    results: dict[Seat, dict[tuple[object, ...], str]] = {}
    repeats: Counter[tuple[object, ...]] = Counter()
    for message in of_kind(Message, game.messages):
        if message.is_result:
            result = message.to, message.phase, message.kind, message.about, message.result
            repeats[result] += 1
            results.setdefault(message.to, {})[*result, repeats[result]] = message.text
    return results
