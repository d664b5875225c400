"""The base class of every ruleset's rules. It opens and closes phases, and leaves the decisions to its subclass."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, Self

from engine.core.deaths import FLIPS, Removal, death_events, death_lines, record_lives
from engine.core.offers import Offer, plain_offers
from engine.core.state import ClosedPhase, GameState
from engine.model.audit import AcceptedRow
from engine.model.deadlines import PhaseClock, deadline_after
from engine.model.entries import Command
from engine.model.events import (
    EVERYONE,
    Cause,
    Death,
    Event,
    Opened,
    Post,
    PostLine,
    RolePM,
    StatusItem,
    TimelineRow,
)
from engine.model.forms import Form, Phase
from engine.model.names import normalize
from engine.model.problems import Rejected
from engine.model.seats import Seat, joined
from engine.model.settings import DEADLINE_TIME, IDENTITY, REMINDER_HOURS


class Rules(ABC):
    """The rules, applied to one `GameState`. They keep no data of their own: `state` is a part of the game's.

    A method that raises `Rejected` must do so before it changes anything.
    """

    def __init__(self, game: GameState) -> None:
        if game.ruleset_state is None:
            game.ruleset_state = self.new_state(game)
        self.game, self.state = game, game.ruleset_state

    def copy(self) -> Self:
        """Return the same rules, applied to a copy of the game."""
        return type(self)(self.game.copy())

    # What a ruleset decides

    @abstractmethod
    def new_state(self, game: GameState) -> Any:
        """Make the ruleset's own data. The set-up is not checked yet, so teams and roles are read only in `start`."""

    def preview(self) -> Iterable[StatusItem]:
        """Show the host, before the start, how the set-up was read. The set-up may still have problems."""
        return ()

    @abstractmethod
    def start(self) -> Phase:
        """Deal the roles, and return the first phase."""

    def opened(self) -> None:  # noqa: B027
        """React to the opening of `game.phase`."""

    @abstractmethod
    def role_pm(self, player: Seat) -> RolePM:
        """Say who the player is now. A role message gives this, and a death shows its team and role."""

    def side(self, player: Seat) -> str:
        """Name the side that `simulate` counts the player's wins under."""
        return self.role_pm(player).team or self.game.names.shown[player]

    @abstractmethod
    def submit(self, row: AcceptedRow) -> str:
        """Judge the answers, keep them in `game.standing`, and return the words of the receipt."""

    def triggered(self) -> bool:
        """Return True if the open phase has met its trigger, such as a hammer, and so locks (C5)."""
        return False

    @abstractmethod
    def close(self) -> Phase | None:
        """Resolve the open phase. Return the next one, or set `game.winner` and return None."""

    @abstractmethod
    def modkill(self, player: Seat, how: Removal) -> None:
        """Kill the player, drop their rows and the votes for them, and judge victory (C7)."""

    @abstractmethod
    def revive(self, player: Seat) -> None:
        """Bring a dead player back with the role and shots that they had, and judge victory (H1)."""

    def set_role(self, player: Seat, text: str) -> None:
        """Give the player the role, and perhaps the team, that `text` names, and judge victory (H1)."""
        raise Rejected("no-fixed-roles", "Roles are dealt anew in this game. Use assign.")

    def uses_left(self, player: Seat) -> str:
        return ""

    def takes_posts(self) -> bool:
        """Return True if a post that is no vote may count in the open phase."""
        return False

    def row_for_post(self, player: Seat, text: str) -> tuple[Form[Any], dict[str, str]] | None:
        """Return the form row that a post in the thread stands for, if it is one and is no vote."""
        return None

    def wording_of(self, player: Seat, result: str) -> str:
        """Tell the host how the player will read a result that the host gives, if it is put into a sentence (H1)."""
        return ""

    def is_day(self) -> bool:
        """Return True if `end_day` can end the open phase."""
        return False

    def end_day(self) -> Phase | None:
        """Close the day with nobody voted out."""
        return self.close()

    def command(self, action: str, command: Command) -> None:
        """Carry out one of the ruleset's own host commands. It may call `end_phase`."""
        raise Rejected("unknown-command", f"This game has no command {action}.")

    @abstractmethod
    def waiting_for(self) -> Iterable[Seat]:
        """List the players who still owe the open phase a row. The host sees the list, and each is reminded."""

    def invites(self, player: Seat, form: Form[Any]) -> bool:
        """Return True if the player's page should offer an open form. Use only what that player knows."""
        return True

    def offers(self, player: Seat, form: Form[Any]) -> list[Offer]:
        """List what the player's page asks on an open form. Use only what that player knows."""
        return plain_offers(self.game, form)

    def owes(self, player: Seat, form: Form[Any]) -> bool:
        """Return True if the player's page should press them for a row on this form."""
        return form in self.game.running().phase.forms[:1] and player in self.waiting_for()

    def if_missed(self, player: Seat, form: Form[Any]) -> str:
        """Say what happens to a player who owes a row on this form, and sends none."""
        return ""

    def present(self) -> Iterable[Event]:
        """Give what holds now and is not history, such as a running count, its post and `Status` items."""
        return ()

    # What every ruleset shares

    def role_with_note(self, player: Seat) -> RolePM:
        pm, note = self.role_pm(player), self.game.roster[player]["Private note"]
        return replace(pm, text=f"{pm.text}\nFrom the host: {note}") if note else pm

    def tell_role(self, player: Seat, opening: str = "") -> None:
        pm = self.role_with_note(player)
        result = ": ".join(filter(None, (pm.team, pm.role)))
        self.game.tell(player, "role", f"{opening}\n{pm.text}".strip(), result=result)

    def kill(self, player: Seat, cause: Cause, *, janitored: bool = False, flip: str = "") -> list[PostLine]:
        """Record a death with its flip, and return the lines that announce it."""
        game, pm = self.game, self.role_pm(player)
        death = Death(EVERYONE, game.phase, player, cause, janitored)
        events = list(death_events(death, pm.team, pm.role, flip or game.settings.get(FLIPS)))
        record_lives(game, events)
        return death_lines(game, events)

    def add_to_post(self, first_message: int, lines: Sequence[PostLine]) -> None:
        """Put the lines of the host's kills at the top of a close's post, or in a post of their own."""
        game = self.game
        for place in range(first_message, len(game.messages)) if lines else ():
            if isinstance(post := game.messages[place], Post):
                game.messages[place] = replace(post, lines=(*lines, "", *post.lines))
                return
        if lines:
            game.post("death", f"{game.phase} is over", lines)

    def judge_lock(self) -> None:
        """Lock the open phase if its trigger is met, and lift that lock if it is no longer met."""
        clock = self.game.running()
        clock.triggered = (clock.triggered or self.game.now) if self.triggered() else None

    def end_phase(self, by: str, resolve: Callable[[], Phase | None]) -> None:
        """Resolve the open phase for the command `by`. Then open the next phase, or end the game."""
        game, clock = self.game, self.game.phase_clock
        assert clock is not None
        first_message = len(game.messages)
        following = resolve()
        for player, text in game.given_results.items():  # those that no action's result has taken
            if normalize(text) != "nothing" and player in game.alive:
                game.tell(player, "result", f"{game.phase}: {text}", result=text)
        game.doomed, game.given_results = {}, {}
        if game.winner:
            game.history.append(TimelineRow(EVERYONE, game.phase, "game over", detail=game.winner.sentence))
        settled = (*game.history[game.history_settled :], *game.messages[game.messages_settled :])
        game.history_settled, game.messages_settled = len(game.history), len(game.messages)
        ahead = tuple(phase for _, phase in clock.phase.ahead)
        takes_rows_until_now = ahead or any(form.after_lock for form in clock.phase.forms)
        locked = game.now if takes_rows_until_now else clock.locked_since(game.now) or game.now
        game.closes.append(ClosedPhase(game.phase, by, game.now, locked, settled, game.winner, ahead))
        if game.winner:
            game.post("game over", "The game is over", [(game.winner.sentence, ""), self._living_line()])
        elif following:
            self.open_phase(following, first_message)

    def open_phase(self, phase: Phase, first_message: int) -> None:
        """Open `phase`. Announce it at the foot of the last post since `first_message`, or in a post of its own."""
        game = self.game
        had_codes = game.phase_clock is None or game.settings[IDENTITY] == "code"  # codes come with the first roles
        settings = game.settings = game.next_settings
        game.phase_clock = PhaseClock(phase, game.now, None)
        if phase.hours:
            deadline = deadline_after(game.now, settings[phase.hours], settings[DEADLINE_TIME], game.zone)
            game.phase_clock.set_deadline(deadline, game.now, settings[REMINDER_HOURS])
        lines = self._living_line(), (phase.name, f" is open until {game.deadline}." if phase.hours else " is open.")
        for place in reversed(range(first_message, len(game.messages))):
            if isinstance(post := game.messages[place], Post):
                game.messages[place] = replace(post, phase=post.phase or phase.name, lines=(*post.lines, "", *lines))
                break
        else:
            game.post("phase", f"{phase.name} begins", lines)
        game.messages.append(Opened(EVERYONE, phase.name, game.now))
        if settings[IDENTITY] == "code" and not had_codes:
            for player in game.roster:
                game.tell(player, "host", "From now on, a form counts only with your code.", about="code")
        self.opened()
        self.judge_lock()

    def _living_line(self) -> PostLine:
        return f"Alive ({len(self.game.alive)})", f": {joined(self.game.alive) or 'nobody'}"
