"""A bot game as steps for people to take: what is sent, how soon, and by which way."""

from dataclasses import dataclass
from datetime import UTC, timedelta
from random import Random

from engine.core.ruleset import GameConfig
from engine.model.entries import Command, SetupRow, Submission
from engine.model.problems import RowRef
from engine.registry import find_ruleset
from engine.simulation import BotGame, ErrorRates, bot_setup
from tests.slow.faults.edits import GRACE

MESS = ErrorRates(blunders=0.15, meddling=0.35)
PLAYERS = {"time-travel": (4, 4, 5), "main-game": (4, 5, 6)}
NEWCOMERS = [SetupRow(RowRef("Players"), {"Player": f"Newcomer {n}", "Code": f"New{n}"}) for n in range(300)]
FLOOD_ROWS = 40
GAPS = (1, 1, 2, 3, 8, 60, 400)  # seconds. Most are shorter than the grace, so that rows overtake each other


@dataclass(frozen=True)
class Step:
    entry: Submission | Command
    way: str  # "form", "typed row", "Go row", "Status box", "ask" or "Auto close"
    gap: int
    at_deadline: bool = False  # the gap then counts from the deadline


class Script:
    def __init__(self, ruleset, rng, desk_share, floods):
        """`desk_share` of the commands get their time from the worker, and the rest are typed with one."""
        self.rules, self._rng, self._desk_share = find_ruleset(ruleset), Random(rng.random()), desk_share
        self.auto = rng.random() < 0.3
        self.typed_codes = rng.random() < 0.6
        self.typed_seed = f"seed-{rng.randrange(10**6)}" if rng.random() < 0.7 else ""
        self.settings = {"Auto close": "yes" if self.auto else "no", "Seed": self.typed_seed}
        players = rng.choice(PLAYERS.get(ruleset, (5, 6, 7)))
        self.setup = bot_setup(self.rules, players, self._rng, {k: v for k, v in self.settings.items() if v})
        self.start_way = rng.choice(("typed row", "Go row", "ask"))
        self._floods, self.flooded = floods, False  # whether a bot may send one move many times, and whether one did
        self.game = self.played = None  # as the bots played it, with no workbook

    @property
    def roster(self):
        rows = (line.cells for line in self.setup["Players"])
        return [{column: text for column, text in row.items() if self.typed_codes or column != "Code"} for row in rows]

    def config(self, seed):
        """With no workbook, nobody makes a newcomer's code, so each has one waiting."""
        roster = (*self.setup["Players"], *NEWCOMERS)
        return GameConfig(self.rules, self.setup, seed, UTC, present_roster=roster)

    def steps(self, seed):
        """All that follows the start. Bots see the draws, so a game with no typed Seed is written after its start."""
        table, steps = _Table(self.config(seed), self._rng, self.auto, self._floods), []
        moves = table.play()
        before, turn, locks_itself = next(moves), table.game.phase_clock, False
        for entry in moves:
            ran_out = entry.at - before.at > timedelta(minutes=1)
            if ran_out and steps and steps[-1].way == "form":
                steps[-1] = Step(steps[-1].entry, "form", -self._rng.choice((0, 0, 1, 4)), at_deadline=True)
            by_itself = self.auto and (locks_itself or ran_out) and not turn.held
            way = self._way(entry, table.game, by_itself)
            follows_a_row = isinstance(entry, Command) and isinstance(before, Submission)
            gap = self._rng.choice((0, 0, *GAPS) if follows_a_row else GAPS)
            retires_a_code = isinstance(entry, Command) and entry.action == "replace"
            steps.append(Step(entry, way, max(gap, GRACE) if retires_a_code else gap, ran_out))
            before, turn = entry, table.game.phase_clock
            locks_itself = turn.triggered is not None
        self.game, self.played, self.flooded = table.game, table.rules, table.flooded
        return steps

    def _way(self, entry, game, by_itself):
        if isinstance(entry, Submission):
            return "form"
        if entry.action == "close" and by_itself:
            return "Auto close"
        if self._rng.random() >= self._desk_share:
            return "typed row"
        if any(ruling.entry.id == entry.id and ruling.outcome != "counted" for ruling in game.rulings):
            return "Go row"  # the other ways enter no command that the rules refuse
        return self._rng.choice(("Go row", "ask", "Status box") if entry.action == "close" else ("Go row", "ask"))


class _Table(BotGame):
    def __init__(self, config, rng, auto, floods):
        super().__init__(config, rng, MESS)
        self._auto, self._floods, self.flooded = auto, floods, False

    def _meddle(self):
        """With Auto close, whether a host gets in between lock and close is a race that either may fairly win."""
        if not (self._auto and self.game.phase_clock.triggered):
            yield from super()._meddle()

    def _blunder(self, move):
        """So is whether a hammer that is sent twice comes again before or after the close."""
        rows = super()._blunder(move)
        if self._floods and not self.flooded and self._chance(0.3):
            self.flooded, rows = True, (self._send(move) for _ in range(FLOOD_ROWS))
        for row in rows:
            yield row
            if self._auto and self.game.phase_clock.triggered:
                return
