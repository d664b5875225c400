"""People play a script while the workers sync now and then. A `Troubles` object disturbs both."""

from collections import Counter, deque
from dataclasses import replace
from datetime import timedelta
from functools import partial

from engine.core.replay import Replay
from engine.model.entries import Command
from engine.model.problems import GameError, RowRef
from engine.simulation import FIRST_MOMENT
from sheets_sync.reading.row_ids import row_id
from sheets_sync.sync.close import Close
from sheets_sync.sync.host_commands import HostCommand
from sheets_sync.sync.inbox import PageRow
from sheets_sync.sync.plan import CommandRefused
from tests.slow.faults.accidents import TICKED_AGAIN
from tests.slow.faults.script import Step
from tests.slow.faults.witness import Witness
from tests.slow.faults.workers import Killed, Mortal, Turns

PATIENCE = 200  # polls that a host waits for one command. Each of four lost shares may stop the game for some 30
EXCUSES = ("cannot be reached just now", "Press Share", "keeps changing", "kept changing", "disk is full", "is open in")


class Play:
    def __init__(self, hosted, script, rng, troubles):
        self.hosted, self.script, self.rng, self.clock = hosted, script, rng, hosted.clock
        self.fired, self.ways = Counter(), Counter()
        self.witness, self.turns = Witness(hosted), Turns(rng)
        self.sent = []  # each entry with the time that it really had
        self.awaited = None  # the step that waits for the worker
        self.worker = None  # whose request is being served, if it is alone
        self._steps, self._codes, self._replay = deque(), {}, None
        self._in_sync = False
        self.troubles = troubles(self)
        self.workers = [self._new_worker() for _ in range(2 if "two workers" in self.troubles.kinds else 1)]

    def run(self):
        self.clock.moment = FIRST_MOMENT
        self._take(Step(Command("b1", FIRST_MOMENT, RowRef("Host"), "start"), self.script.start_way, 0))
        seed = self.witness.sealed.start.seed
        self._replay = Replay(self.script.config(seed))
        self._replay.take(self.sent[0])
        self._steps += self.script.steps(seed)
        while self._steps:
            self._take(self._steps.popleft())
            if self.rng.random() < self.troubles.sync_share:
                self.sync()
                self.troubles.have_accidents()
        self.settle()

    def meanwhile(self):
        """In the middle of a sync, somebody takes the next step, if it needs neither the worker nor a long wait."""
        step = self._steps[0] if self._steps and not self.awaited else None
        if step and step.way in ("form", "typed row") and not (step.at_deadline or _needs_a_code(step)):
            self._take(replace(self._steps.popleft(), gap=min(step.gap, 8)))
            return True
        return False

    def sync(self, ask=None):
        """Each worker polls. Says whether one of them got all the way, with no close left waiting."""
        self.troubles.between_syncs()
        jobs = {worker: ask if number == 0 else None for number, worker in enumerate(self.workers)}
        if isinstance(ask, Close) and self.troubles.strikes("many closes at once", 0.6):
            jobs |= {self._new_worker(): replace(ask, by=f"{ask.by}{number}") for number in range(3)}
        done = []
        self._in_sync = True
        self.troubles.run({worker: partial(self._sync, worker, own, done) for worker, own in jobs.items()})
        self._in_sync = False
        self.workers = [self._new_worker() if worker.doomed else worker for worker in self.workers]
        return any(done)

    def settle(self):
        self._until(lambda settled: settled, "the worker never caught up")

    def pass_time(self, moment):
        self.clock.moment = max(self.clock.moment, moment)
        self.troubles.catch_up()

    def _new_worker(self):
        return Mortal(self.hosted, lambda: self.troubles.asleep())

    def _sync(self, worker, ask, done):
        self.worker, trouble = worker, ""
        try:
            if ask:
                worker.game.sync(ask)
            else:
                worker.watch.poll()
                trouble = worker.watch.last_error
        except Killed:
            worker.doomed = True
            return
        except CommandRefused:
            return  # as while a row that the command needs is on its way. The host gives it again
        except GameError as why:
            trouble = str(why)
        assert not trouble or any(excuse in trouble for excuse in EXCUSES), f"the worker stopped: {trouble}"
        done.append(not trouble and worker.game.latest.loaded.pending_close is None)

    def _until(self, reached, complaint, ask=lambda: None):
        for _ in range(PATIENCE):
            if reached(self.sync(ask())):
                return
            self.pass_time(self.clock.now() + timedelta(seconds=self.rng.choice((1, 4, 10, 10))))
        raise AssertionError(complaint)

    def _take(self, step):
        entry, self.awaited = step.entry, step
        if step.at_deadline or step.gap > 60:
            self.troubles.before_a_long_wait()
        since = self._replay.game.phase_clock.deadline if step.at_deadline else self.clock.now()
        moment = max(since + timedelta(seconds=step.gap), self.clock.now())
        self.pass_time(moment + timedelta(microseconds=-moment.microsecond % 10**6))
        self.ways[step.way] += 1
        entry = replace(entry, at=self.clock.now())
        if step.way == "form" and self._goes_by_page(step):
            self._send_by_page(entry)
            entry = replace(entry, id=row_id(entry.form, entry.at, entry.player, entry.answers))
        elif step.way == "form":
            self.troubles.send(replace(entry, code=entry.code if entry.code == "Wrong" else self._code(entry.player)))
            entry = replace(entry, id=row_id(entry.form, entry.at, entry.player, entry.answers))
        else:
            entry = replace(entry, at=self._command(entry, step.way))
            said = {"Action": entry.action, "Value": entry.value}
            entry = replace(entry, id=row_id("Host", entry.at, entry.player, said))
        self.sent.append(entry)
        if self._replay:
            self._replay.take(entry)
        if _needs_a_code(step):
            self._codes.clear()
            self._until(lambda settled: settled and len(self._sealed()) >= len(self._given()), "no code was made")
        self.awaited = None

    def _goes_by_page(self, step):
        """Not in the middle of a sync, nor where the time that storing takes would change what comes next."""
        following = self._steps[0] if self._steps else step
        is_calm = not (self._in_sync or step.at_deadline or following.at_deadline or self.script.auto)
        return is_calm and step.entry.code != "Wrong" and self.troubles.strikes("sent from the page", 0.3, most=12)

    def _send_by_page(self, entry):
        """A player is told that the row is saved only once it is stored. If its worker dies first, it is sent again."""
        form = next(form for form in self.hosted.ruleset.forms if form.name == entry.form)
        answers = {question.title: "" for question in form.questions} | dict(entry.answers)
        row, inboxes = PageRow(entry.at, entry.player, entry.form, answers), []

        def is_stored(_):
            if not row.is_stored and (inbox := self.workers[0].game.inbox) not in inboxes:
                inboxes.append(inbox)
                inbox._waiting.append(row)
            return row.is_stored

        is_stored(None)
        self._until(is_stored, "a row from the page was never stored")

    def _code(self, name):
        if name not in self._codes:
            self._codes[name] = self.witness.code_of(name)
        return self._codes[name]

    def _given(self):
        return [entry for entry in self.sent if isinstance(entry, Command)]

    def _sealed(self):
        return sorted(self.witness.sealed.commands, key=lambda command: command.at)

    def _command(self, command, way):
        """Gives it, waits until it is sealed if the worker has to stamp it, and says which time it got."""
        cells = {"Action": command.action, "Player": command.player, "Value": command.value}
        if way == "typed row":
            self.troubles.type_command({"Timestamp": command.at, **cells})
            return command.at
        number, ask = len(self._given()), lambda: None
        if way == "Go row":
            self.troubles.type_command({**cells, "Go": True})
        elif way == "Status box":
            box = f"Tick to close {command.value}"
            self._until(lambda settled: settled and self.troubles.tick(box), f"there is no box for {command.value}")
            ask = partial(self._tick_again, box)
        elif way == "ask":
            ask = partial(self._ask, command)
        self._until(lambda _: len(self._sealed()) > number, f"{command.action} by {way} was never sealed", ask)
        sealed = self._sealed()[number]
        assert (sealed.action, sealed.player) == (command.action, command.player), f"a stray {sealed.action} was sealed"
        if way != "Auto close":
            assert sealed.at >= command.at, f"{command.action} by {way} is stamped before it was given"
        if way == "Status box":
            self.troubles.have_accidents([TICKED_AGAIN], share=1)
        return sealed.at

    def _tick_again(self, box):
        """A phase that has only just opened wants a second tick. A host who sees an empty box ticks it again."""
        if "Status" in self.hosted.grids() and self.hosted.status().get(box) == "FALSE":
            self.ways["second tick"] += self.troubles.tick(box)

    def _ask(self, command):
        """After an error, a host looks in Host and Audit before giving a command again."""
        by = f"Host {command.id}."
        if self.troubles.has_command(by) or any(sealed.by.startswith(by) for sealed in self._sealed()):
            return None
        if command.action == "close":
            return Close(command.value, force=True, by=by)
        return lambda _: HostCommand(command.action, command.player, command.value, by=by)


def _needs_a_code(step):
    return isinstance(step.entry, Command) and step.entry.action in ("start", "replace")
