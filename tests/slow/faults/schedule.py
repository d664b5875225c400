"""One seeded fault schedule: a whole bot game, disturbed, watched and judged.

Left out, because no tool could save the game from them:
- a row deleted or edited before it was ever read, or a tick whose Status tab goes before it is read;
- a row that takes longer than C5's grace, as when a deleted form tab is linked again only after the close;
- a change of time zone where it, or a row before it, lies unread for hours, or two changes between reads;
- a damaged Ledger, which modsheet refuses until the host restores it.

Left out because the rules reject it (C3): a row still on its way when the host replaces its sender.
"""

import random
import tempfile
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random
from unittest.mock import patch

import pytest

from engine.registry import RULESET_NAMES
from sheets_sync.sync import plan
from tests.slow.faults.on_disk import InXlsx, OnDisk
from tests.slow.faults.on_sheet import OnSheet
from tests.slow.faults.play import Play
from tests.slow.faults.script import Script
from tests.slow.faults.verdict import judge
from tests.support.hosting import Hosted
from tests.support.loopback import Google

TROUBLES = {"google": OnSheet, "csv": OnDisk, "xlsx": InXlsx}
EVERY_WRITE = "killed at every write"
FLOOD = "a player floods a form"
KINDS = tuple(dict.fromkeys([*OnSheet.KINDS, FLOOD, EVERY_WRITE, *InXlsx.KINDS]))


@dataclass
class Outcome:
    seed: int
    backend: str
    ruleset: str
    fired: Counter = field(default_factory=Counter)
    ways: Counter = field(default_factory=Counter)  # by which rows and commands came, and how the game was set up
    public_writes: int = 0  # each one checked against the Ledger
    failure: Exception | None = None


def run(seed, *, backend=None, ruleset=None, kinds=None):
    """The seed chooses whatever is not given."""
    rng = Random(seed)
    backend = backend or ("xlsx" if seed % 49 == 48 else "csv" if seed % 7 == 3 else "google")
    outcome = Outcome(seed, backend, ruleset or RULESET_NAMES[seed % len(RULESET_NAMES)])
    share = rng.choice((0.2, 0.4, 0.8)) if backend == "google" else 0.7
    chosen = [kind for kind in (*TROUBLES[backend].KINDS, FLOOD) if rng.random() < share]
    chosen += [EVERY_WRITE] if rng.random() < 0.08 else []
    kinds = chosen if kinds is None else kinds
    script = Script(outcome.ruleset, rng, desk_share=0.2 if backend == "xlsx" else 0.5, floods=FLOOD in kinds)
    with ExitStack() as stack:
        place = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        place = stack.enter_context(Google(place)) if backend == "google" else place
        # Each sync that could start the game still brings a seed of its own, but a schedule can be repeated.
        seeds = Random(seed)
        stack.enter_context(patch.object(plan, "new_seed", lambda: f"{seeds.getrandbits(128):032x}"))
        stack.callback(random.setstate, random.getstate())
        random.seed(seed)  # the retries' jitter
        hosted = Hosted(backend, place, outcome.ruleset, script.roster, script.settings)
        play = Play(hosted, script, rng, partial(TROUBLES[backend], kinds=kinds))
        try:
            with play.troubles.installed():
                play.run()
                judge(play)
        except Exception as failure:
            outcome.failure = failure
        except pytest.fail.Exception as failure:  # which is no `Exception`, and cannot be sent to another process
            outcome.failure = AssertionError(str(failure))
    play.fired[FLOOD] += script.flooded
    play.ways.update({"no typed codes": not script.typed_codes, "no typed Seed": not script.typed_seed})
    outcome.fired, outcome.ways, outcome.public_writes = +play.fired, +play.ways, play.witness.checks
    return outcome
