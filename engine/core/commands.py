"""The host's commands that act on the present (C7). Those that rewrite history are in `replay`."""

from collections.abc import Callable
from dataclasses import replace

from engine.core import activity, overrule
from engine.core.command_args import read_set, read_submit, read_time
from engine.core.correction_notices import resealing_notices
from engine.core.rules import Rules
from engine.core.state import GameState
from engine.core.submissions import accept
from engine.model.audit import Ruling
from engine.model.draws import seed_hash
from engine.model.entries import Command
from engine.model.events import EVERYONE, HOST, Activity, Message, OwnMarkup, TimelineRow, Unmasked, dead_players
from engine.model.names import keyword, normalize
from engine.model.problems import GameError, Rejected, listed, quote
from engine.model.roster import amend_aliases
from engine.model.seats import Seat, fill_names
from engine.model.settings import REMINDER_HOURS, Settings, as_text
from engine.model.spec import RulesetSpec

FAULTS_SHOWN = 10
_SEED_HASH_USE = "After the game, this lets anybody check that no random draw was changed."
COMMANDS = {
    "start": "Fixes seats, roles and seed, makes the codes, sends the roles and opens the first phase.",
    "close": "Closes the open phase, named in Value.",
    "extend": "Moves the deadline by the hours in Value, or to the time in Value.",
    "submit": "Enters a row for Player. Value: Vote: Bob, or Night: Target = Bob; Phase = Night 2.",
    "void": "Strikes the row or command whose Audit id is in Value.",
    "reopen": "Undoes the latest close, named in Value.",
    "accept": "Reseals closes whose results differ from the Ledger's, as after an upgrade.",
    "rewind": "Says that a restored, older copy of this workbook is meant, so that the game goes on from it.",
    "modkill": "Player dies now. Value: reset votes, keep votes or end day.",
    "kill": "Player is killed. Value may hold: now or at close; flip = full, team, role or none; keep votes.",
    "revive": "Player lives again, with the role and the shots that they had.",
    "role": "Player has the role in Value from now on, such as Mafia Roleblocker.",
    "result": "At the next close, Player gets Value in place of their action's result. It may be the word nothing.",
    "end": "Ends the game. Value: a side, names, Draw or Abandoned.",
    "prod": "Asks Player to post. With no Player, it asks all who are due.",
    "away": "Holds off prods for Player, for the hours in Value or until the time in Value.",
    "replace": "The newcomer named in Value takes over from Player.",
    "recode": "Gives Player a new code and link. With no Player, it renews the link of the host's page.",
    "set": "Changes a setting from the next phase on. Value: Night hours = 24.",
    "tell": "Sends Value in private. Player may be several names, a team, or everybody.",
    "announce": "Posts Value for everyone.",
    "reveal": "After the game, publishes roles, night actions and the seed.",
}


class Ignored(Rejected):
    """A harmless repeat: it earns a warning, not an error."""


def commands_of(ruleset: RulesetSpec) -> dict[str, str]:
    return {**COMMANDS, **ruleset.commands}


def take_command(rules: Rules, command: Command, *, past_lock: bool = False) -> Ruling:
    game = rules.game
    ruling = Ruling(command, game.phase, game.names.seat(command.player), place=len(game.rulings))
    game.rulings.append(ruling)
    try:
        action = action_of(game, command)
        if action in game.ruleset.commands:
            rules.command(action, command)
        elif action == "submit":
            _submit(rules, command, ruling, past_lock)
        else:
            _EFFECTS[action](rules, command, ruling)
    except Rejected as why:
        ruling.reject(why, "ignored" if isinstance(why, Ignored) else "rejected")
    return ruling


def action_of(game: GameState, command: Command) -> str:
    action = keyword(command.action, list(commands_of(game.ruleset)), "Action")
    if command.fault:
        raise Rejected("bad-command", command.fault)
    if command.late:
        raise Rejected("late-command", "Its time is in a phase that has closed. Enter it again with no Timestamp.")
    return action


def _start(rules: Rules, command: Command, ruling: Ruling) -> None:
    game = rules.game
    if game.phase_clock:
        raise Ignored("already-started", "The game has started already, so this start is ignored.")
    if errors := [fill_names(str(fault), game.names.shown) for fault in game.setup_problems if fault.level == "error"]:
        raise GameError("\n".join(["The game cannot start until this is fixed:", *errors[:FAULTS_SHOWN]]))
    game.post("start", "The game begins", [("Seed hash", f": {seed_hash(game.draw.seed)}"), _SEED_HASH_USE])
    rules.open_phase(rules.start(), len(game.messages) - 1)
    ruling.phase = game.phase


def _close(rules: Rules, command: Command, ruling: Ruling) -> None:
    game = rules.game
    if game.phase_clock is None or game.winner:
        raise Ignored("no-open-phase", "No phase is open, so this close is ignored.")
    if normalize(command.value) != normalize(game.phase):
        named = f"It names {quote(command.value)}" if command.value else "Its Value is empty"
        raise Ignored("wrong-phase", f"This close is ignored. {named}, and the open phase was {game.phase}.")
    if (ends_on := game.phase_clock.phase.ends_on) != "close":
        raise Ignored("not-closable", f"This close is ignored: {game.phase} ends with the command {ends_on}.")
    rules.end_phase(command.id, rules.close)


def _extend(rules: Rules, command: Command, ruling: Ruling) -> None:
    game = rules.game
    clock = game.running()
    if clock.deadline is None:
        raise Rejected("no-deadline", f"{game.phase} has no deadline to move.")
    clock.set_deadline(read_time(command.value, clock.deadline, game.now), game.now, game.settings[REMINDER_HOURS])
    clock.held = False
    ruling.why = f"The deadline is now {game.deadline}."
    if clock.is_overdue(game.now):
        ruling.warn("deadline-passed", f"{game.deadline} had passed already. Extend again to take more rows.")
    game.post("deadline", f"{game.phase} has a new deadline", [f"It now ends at {game.deadline}."])


def _submit(rules: Rules, command: Command, ruling: Ruling, past_lock: bool) -> None:
    game = rules.game
    ruling.player = game.names.player(command.player, "Player")
    form, answers = read_submit(game, command.value)
    try:
        accept(rules, ruling.player, form, answers, ruling, past_lock=past_lock or "Phase" in answers)
    except Rejected as why:
        clock = game.phase_clock
        locked = clock and not game.winner and not clock.takes_rows(game.now) and "Phase" not in answers
        fix = f" Add ; Phase = {game.phase} to count it before the lock." if locked else ""
        raise Rejected(why.code, f"{why}{fix}") from None


def _replace(rules: Rules, command: Command, ruling: Ruling) -> None:
    game = rules.game
    game.running()
    seat = ruling.player = game.names.player(command.player, "Player")
    old, new = game.names.shown[seat], " ".join(command.value.splitlines())
    if not new or normalize(new) == normalize(old):
        raise Rejected("no-newcomer", "Value must name the newcomer. To give a player a new code, use recode.")
    if clash := game.names.clash(new, seat):
        raise Rejected("name-clash", f"{clash} Give the newcomer another name.")
    _retire(game, command, ruling, ("Code", "Link", "Email"))
    game.former_names += ((game.now, dict(game.names.shown)),)
    game.activity[seat] = Activity(excused_until=game.now)
    for place, said in enumerate(game.messages):  # what the host told the earlier player was for them alone (H6)
        if isinstance(said, Message) and said.to == seat and said.kind == "host" and said.text.startswith("From the"):
            game.messages[place] = replace(said, audience=HOST)
    game.names.give(seat, new)
    if game.amendment:  # the host may have given the newcomer a row, and aliases, beforehand
        game.alias_problems = amend_aliases(game.amendment, game.names)
    game.history.append(TimelineRow(EVERYONE, game.phase, "replacement", detail=f"{new} replaces {old}."))
    game.post("replacement", "A replacement", [(new, f" replaces {old}.")])
    game.tell(seat, "host", f"Welcome. You take over from {old}, with their role, rows and results.", about="code")


def _recode(rules: Rules, command: Command, ruling: Ruling) -> None:
    game = rules.game
    if not command.player:
        game.host_recodes, ruling.why = game.host_recodes + 1, "The host's page has a new link, which is in Status."
        return
    ruling.player = game.names.player(command.player, "Player")
    _retire(game, command, ruling, ("Code", "Link"))
    game.tell(ruling.player, "host", "Your old code and link no longer work.", about="code")


def _retire(game: GameState, command: Command, ruling: Ruling, columns: tuple[str, ...]) -> None:
    assert ruling.player is not None
    ruling.retires = command.retires or game.credentials.fingerprints(ruling.player, columns)
    game.credentials.retire(ruling.player, ruling.retires)


def _set(rules: Rules, command: Command, ruling: Ruling) -> None:
    game = rules.game
    name, value = read_set(game, command.value)
    game.next_settings = Settings({**game.next_settings.by_name, name: value})
    ruling.why = f"From the next phase on, {name} is {as_text(value) or 'empty'}."


def _words(command: Command) -> str:
    if not command.value:
        raise Rejected("empty-value", "Value is empty. Type the text to send.")
    return command.value


def _tell(rules: Rules, command: Command, ruling: Ruling) -> None:
    game, text = rules.game, f"From the host: {_words(command)}"
    groups = {"everybody": list(game.roster)}
    for seat in game.alive if game.phase_clock else ():
        groups.setdefault(rules.role_pm(seat).team or "everybody", []).append(seat)
    named = game.names.several(command.player, "Player", list(groups)) or [game.names.player("", "Player")]
    seats = list(dict.fromkeys(seat for one in named for seat in ([one] if isinstance(one, Seat) else groups[one])))
    ruling.player, ruling.why = (seats[0], "") if len(seats) == 1 else (None, f"Told: {listed(seats)}.")
    for seat in seats:
        game.tell(seat, "host", text, cause=command.id)


def _announce(rules: Rules, command: Command, ruling: Ruling) -> None:
    rules.game.post("announcement", "From the host", map(OwnMarkup, _words(command).splitlines()))


def _reveal(rules: Rules, command: Command, ruling: Ruling) -> None:
    game = rules.game
    if not game.winner:
        raise Rejected("game-not-over", "The game is not over, and reveal publishes every role. Use it at the end.")
    if game.revealed:
        raise Ignored("already-revealed", "Everything is revealed already.")
    game.revealed = True
    cards = [rules.role_pm(seat) for seat in game.roster]
    game.messages += [Unmasked(EVERYONE, game.phase, c.player, c.team, c.role) for c in cards]
    fates = dict.fromkeys(game.roster, "survived")
    fates |= {
        death.player: f"{game.reword(death.cause)} in {death.phase}" for death in dead_players(game.history).values()
    }
    cast = [(f"{c.player}", f": {', '.join(filter(None, (c.team, c.role, fates[c.player])))}") for c in cards]
    game.post(
        "summary", "Who was who", [("Winner", f": {game.winner}"), "", *cast, "", ("Seed", f": {game.draw.seed}")]
    )


def _accept(rules: Rules, command: Command, ruling: Ruling) -> None:
    game = rules.game
    if not command.reseals:
        raise Ignored("nothing-to-accept", "Every close agrees with the Ledger, so there is nothing to accept.")
    ruling.why = f"Resealed: {listed(reseal.phase for reseal in command.reseals)}."
    game.messages += resealing_notices(game, command)


def _rewind(rules: Rules, command: Command, ruling: Ruling) -> None:
    game = rules.game
    text = (
        f"The host has taken the game back to {game.phase or 'before its start'}. Check that your own rows still stand."
    )
    game.post("correction", "A correction", [text])
    if game.phase_clock:
        game.phase_clock.held = True  # so that the players have time to send their rows again


_EFFECTS: dict[str, Callable[[Rules, Command, Ruling], None]] = {
    "start": _start,
    "close": _close,
    "extend": _extend,
    "accept": _accept,
    "rewind": _rewind,
    "modkill": overrule.modkill,
    "kill": overrule.kill,
    "revive": overrule.revive,
    "role": overrule.role,
    "result": overrule.result,
    "end": overrule.end,
    "prod": activity.prod,
    "away": activity.away,
    "replace": _replace,
    "recode": _recode,
    "set": _set,
    "tell": _tell,
    "announce": _announce,
    "reveal": _reveal,
}
