"""What the troubles of every backend share: which kinds a schedule has, and when one strikes."""

from contextlib import contextmanager

from tests.slow.faults.accidents import ACCIDENTS

MOST_STRIKES = 4  # of one kind in a schedule, so that every game gets to its end


class Troubles:
    KINDS = ()
    sync_share = 0.1  # of the steps, after which the workers poll

    def __init__(self, play, kinds):
        self.play, self.hosted, self.rng, self.clock = play, play.hosted, play.rng, play.clock
        self.kinds = set(kinds)

    def chance(self, kind, share, most=MOST_STRIKES):
        return kind in self.kinds and self.play.fired[kind] < most and self.rng.random() < share

    def strikes(self, kind, share, most=MOST_STRIKES):
        if struck := self.chance(kind, share, most):
            self.play.fired[kind] += 1
        return struck

    @contextmanager
    def installed(self):
        yield

    def calm(self):
        self.kinds.clear()

    def between_syncs(self):
        self.catch_up()

    def have_accidents(self, possible=ACCIDENTS, share=0.3):
        """No other trouble strikes meanwhile, and the worker that sees the accident is a new one."""
        for kind in possible:
            if self.chance(kind, share, most=2) and self.is_quiet():
                kinds, self.kinds = self.kinds, set()
                with self.watched():
                    self.play.fired[kind] += ACCIDENTS[kind](self.play)
                self.kinds = kinds

    def is_quiet(self):
        return True

    @contextmanager
    def watched(self):
        yield

    def catch_up(self):
        """Whatever has fallen due by now happens."""

    def asleep(self):
        self.catch_up()

    def before_a_long_wait(self):
        pass

    def has_command(self, by):
        return any(cell.startswith(by) for cell in self.hosted.column("Host", "By"))

    def tick(self, box):
        rows = [row[:1] for row in self.hosted.grid("Status")]
        if [box] in rows:
            self.hosted.edit("Status", rows.index([box]) + 1, "Value", True)
        return [box] in rows
