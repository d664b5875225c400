"""Seeded fault schedules over whole bot games. Each must end as an undisturbed game does: see tests/slow/faults."""

import argparse
import logging
import signal
import sys
import time
from collections import Counter
from contextlib import suppress
from multiprocessing import Pool

from tests.slow.faults.schedule import KINDS, Outcome, run


def quietly(seed: int) -> Outcome:
    logging.getLogger("modsheet").disabled = True  # the worker would report every fault that it is dealt
    return run(seed)


def report(outcomes: list[Outcome]) -> None:
    print(f"\n{'fault':28}{'fired':>8}{'schedules':>11}{'failed':>8}")
    for kind in KINDS:
        met = [outcome for outcome in outcomes if outcome.fired[kind]]
        fired, failed = sum(one.fired[kind] for one in met), sum(one.failure is not None for one in met)
        print(f"{kind:28}{fired:8,}{len(met):11,}{failed:8,}")
    for title, counts in {
        "Backends": Counter(outcome.backend for outcome in outcomes),
        "Rulesets": Counter(outcome.ruleset for outcome in outcomes),
        "Played with": sum((outcome.ways for outcome in outcomes), Counter[str]()),
    }.items():
        print(f"{title}: {', '.join(f'{name} {count:,}' for name, count in counts.most_common())}")
    print(f"Public writes checked against the Ledger: {sum(outcome.public_writes for outcome in outcomes):,}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("schedules", type=int, nargs="?", default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    started, outcomes = time.perf_counter(), []
    with suppress(KeyboardInterrupt), Pool(options.jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # a run that is stopped still reports
        for outcome in pool.imap(quietly, range(options.first, options.first + options.schedules)):
            outcomes.append(outcome)
            if outcome.failure:
                print(f"Seed {outcome.seed} ({outcome.backend}, {outcome.ruleset}): {outcome.failure!r}", flush=True)
            if len(outcomes) % 20 == 0:
                seeds, seconds = [one.seed for one in outcomes if one.failure], time.perf_counter() - started
                print(f"{len(outcomes):,} done in {seconds:.0f} s; failed so far: {seeds}", file=sys.stderr)
    report(outcomes)
    failed = sum(outcome.failure is not None for outcome in outcomes)
    print(f"{len(outcomes):,} schedules in {time.perf_counter() - started:.0f} s, and {failed:,} failed.")
    return 1 if failed or len(outcomes) < options.schedules else 0


if __name__ == "__main__":
    sys.exit(main())
