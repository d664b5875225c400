"""Run or preview one sync for the commands `sync`, `host` and `close`."""

import os
from collections import Counter
from dataclasses import replace

import click

from engine.model.problems import GameError
from modsheet.terminal import count_problems, print_table
from sheets_sync.sync.close import public_state
from sheets_sync.sync.game import GameSync, Synced
from sheets_sync.sync.plan import SyncRequest
from sheets_sync.sync.preview import preview_command
from sheets_sync.views import host_tabs
from sheets_sync.views.status import CHECK_ITEMS
from sheets_sync.worker.sender import make_senders

_ITEMS_NOT_PREVIEWED = (*CHECK_ITEMS, "Last change", "Worker", "If closed now", "Problems")
_PREVIEWED_TABS = ("Status", "Deaths", "Tallies", "Nominations", "Actions", "Messages", "Problems")


def preview_sync(game: GameSync, request: SyncRequest) -> None:
    """Print the rows that a command would remove and add."""
    loaded = game.view()
    before, after = host_tabs(loaded), game.dry_run(request).tabs
    if command := request(loaded):
        click.echo(preview_command(game.snapshot, loaded, command) + "\n")
    for title in _PREVIEWED_TABS:
        if title in after:
            old, new = (Counter(map(tuple, tabs[title].texts())) for tabs in (before, after))
            rows = [
                [sign, *row] for sign, changed in (("-", old - new), ("+", new - old)) for row in changed.elements()
            ]
            rows = [row for row in rows if title != "Status" or row[1] not in _ITEMS_NOT_PREVIEWED]
            if rows:
                print_table(title, ["", *after[title].columns], rows)
    click.echo("This was a dry run: nothing was changed or sent.")


def run_sync(game: GameSync, request: SyncRequest | None = None) -> Synced:
    with make_senders([game], os.environ) as (sender,):
        synced = game.sync_until_closed(request)
        sender.deliver()
    synced = replace(game.latest or synced, wrote=synced.wrote or bool(sender.sent), ruling=synced.ruling)
    if sender.sent:
        click.echo(f"Delivered: {sender.sent:,}.")
    if ruling := synced.ruling:
        fill_names = synced.loaded.report.fill_names
        if ruling.why:
            click.echo(fill_names(ruling.why), err=ruling.outcome == "ignored")
        for warning in ruling.warnings:
            click.echo(f"Warning: {fill_names(warning.text)}", err=True)
    _print_state(synced)
    return synced


def _print_state(synced: Synced) -> None:
    state = public_state(synced.loaded.report)
    where = {
        "not started": "The game has not started.",
        "over": f"The game is over. Winner: {state['winner']}.",
        "locked": f"{state['phase']} is locked, and waits to be closed.",
        "open": f"{state['phase']} is open{state['deadline'] and ' until ' + state['deadline']}.",
    }
    click.echo(f"{'Synced' if synced.wrote else 'Nothing new'}. {where[state['state']]}")
    count_problems(synced.loaded)
    if synced.loaded.ledger_mismatch:
        raise GameError(synced.loaded.ledger_mismatch)
