"""Work out one sync in memory: enter commands, seal rows, make codes and build the tabs. Nothing here writes."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from engine.model.audit import Ruling
from engine.model.entries import Command
from engine.model.names import normalize
from engine.model.problems import GameError, Problem
from sheets_sync.backends.workbook import Append, Change, Rewrite, Snapshot
from sheets_sync.cache import Cache
from sheets_sync.delivery.outbox_updates import NO_DELIVERY, DeliveryState, with_outbox
from sheets_sync.ledger import chain
from sheets_sync.ledger.records import sign_up_record, stamped
from sheets_sync.reading.edits import PendingEdits, appended
from sheets_sync.reading.tab_names import find_tab
from sheets_sync.reading.tables import ticked
from sheets_sync.replay.load import LoadedGame, load_game, new_seed
from sheets_sync.sync import host_commands
from sheets_sync.sync.access_codes import fill_credentials, host_link
from sheets_sync.sync.host_commands import HostCommand
from sheets_sync.sync.inbox import PageRow, store_rows
from sheets_sync.sync.preview import preview_rows
from sheets_sync.sync.repair import undo_shifted_cells
from sheets_sync.sync.restored_copy import REWIND
from sheets_sync.views import host_tabs
from sheets_sync.views.form_questions import describe_forms
from sheets_sync.views.formats import output_format
from sheets_sync.views.own_tabs import check_first_sync, check_status_columns, name_warnings, rewrites
from sheets_sync.views.tab import OutputTab

TOO_EARLY = "Give a later --now, or check this computer's clock."

SyncRequest = Callable[[LoadedGame], HostCommand | None]
"""Takes the game as just read, and returns the command to enter, if any. It may raise `CommandRefused`."""


class CommandRefused(GameError):
    """The game cannot take this command now. Nothing was changed."""


class TooSoon(CommandRefused):
    """Delayed rows could still change what this command does (C5). Ask again at `until`."""

    def __init__(self, why: str, until: datetime) -> None:
        super().__init__(why)
        self.until = until


@dataclass(frozen=True, slots=True)
class Plan:
    loaded: LoadedGame  # the game as it will be after the changes
    tabs: Mapping[str, OutputTab]
    changes: list[Change]
    ruling: Ruling | None  # the ruling on the requested command


def plan(
    snapshot: Snapshot,
    now: datetime,
    grace: float,
    request: SyncRequest | None = None,
    extra_problems: tuple[Problem, ...] = (),
    delivery_state: DeliveryState = NO_DELIVERY,
    game_id: str = "",
    page_rows: Sequence[PageRow] = (),
    cache: Cache | None = None,
) -> Plan:
    edits, seed, cache = PendingEdits(snapshot), new_seed(), cache or Cache()

    def load() -> LoadedGame:
        return load_game(edits.snapshot, now, seed=seed, grace=grace, cache=cache)

    def apply(changes: list[Change], before: LoadedGame) -> LoadedGame:
        return load() if edits.queue(changes) else before

    def enter(command: HostCommand | None, before: LoadedGame) -> LoadedGame:
        return apply(host_commands.enter(command, before) if command else [], before)

    check_status_columns(snapshot)
    edits.queue(store_rows(snapshot, page_rows))
    loaded = load()
    if _seat_sign_ups(edits, loaded):
        loaded = load()
    loaded = apply(undo_shifted_cells(snapshot, loaded), loaded)
    # A close that was ticked while a restored copy stood still was not meant for the game that `rewind` brings back.
    rewinds = host_commands.has_ticked_close(snapshot, loaded) and _is_about_to_rewind(loaded, request)
    loaded = apply(host_commands.go_stamps(loaded, untick_closes=rewinds), loaded)
    loaded = enter(None if rewinds else host_commands.ticked_close(snapshot, loaded), loaded)
    command = request(loaded) if request else None
    if command and loaded.hold:
        raise CommandRefused(loaded.hold)
    loaded = enter(command, loaded)
    ruling = _ruling_on_last_row(loaded) if command else None
    loaded = enter(host_commands.auto_close(loaded), loaded)

    edits.queue(preview_rows(edits.snapshot, loaded))

    # Rows are sealed before codes change, so that those sent with an old code stay accepted (C3).
    seals_refused_command = any(kind == "host" and "fault" in fields for kind, fields in loaded.unsealed)
    loaded = _seal(edits, loaded)
    if edits.queue(fill_credentials(loaded, game_id)) or seals_refused_command:
        loaded = _seal(edits, load())

    loaded = host_commands.with_second_tick(snapshot, with_command_problems(loaded, extra_problems))
    outbox, loaded = with_outbox(snapshot, replace(loaded, host_link=host_link(loaded, game_id)), delivery_state, now)
    tabs = host_tabs(loaded)
    if not find_tab(snapshot, chain.TAB):
        check_first_sync(snapshot, tabs)
    if taken := list(name_warnings(snapshot, tabs)):
        loaded = replace(loaded, problems=[*loaded.problems, *taken])
        tabs = host_tabs(loaded)
    changes = [
        *edits.changes,
        *outbox,
        *rewrites(snapshot, tabs),
    ]  # Status counts the rows of Outbox, so it comes later
    if snapshot.ids and not loaded.ledger_mismatch:  # only a Sheet has forms, and their choices are public
        changes.append(describe_forms(snapshot, loaded.report, loaded.setup_tabs.live_settings["Game name"]))
    return Plan(loaded, tabs, changes, ruling)


def with_command_problems(loaded: LoadedGame, extra_problems: tuple[Problem, ...] = ()) -> LoadedGame:
    return replace(loaded, problems=[*extra_problems, *loaded.problems, *host_commands.waiting_problems(loaded)])


def _is_about_to_rewind(loaded: LoadedGame, request: SyncRequest | None) -> bool:
    actions = [row["Action"] for row in loaded.rows.waiting if ticked(row["Go"])]
    actions += [command.action for command in loaded.rows.commands if command.id not in loaded.sealed.rows]
    with suppress(CommandRefused):
        actions += [command.action] if request and (command := request(loaded)) else []
    return REWIND in map(normalize, actions)


def _ruling_on_last_row(loaded: LoadedGame) -> Ruling:
    report = loaded.report_after_pending_close
    last = max(loaded.rows.commands, key=lambda command: command.source.row)
    ruling = next(r for r in report.rulings if isinstance(r.entry, Command) and r.entry.id == last.id)
    if ruling.entry.late:
        raise CommandRefused(f"This command would come before the sealed start or a sealed close. {TOO_EARLY}")
    if ruling.outcome == "rejected":
        raise CommandRefused(report.fill_names(ruling.why))
    return ruling


def _seat_sign_ups(edits: PendingEdits, loaded: LoadedGame) -> bool:
    """Add new sign-ups to `Players`. The Ledger records each, so a row that the host deletes does not come back."""
    players, new = loaded.setup_tabs.players, loaded.sign_ups
    if players is None or not new:
        return False
    _seal(edits, replace(loaded, unsealed=stamped((sign_up_record(row.id) for row in new), loaded.now)))
    return edits.queue(appended(players, [{"Player": row.name, "Email": row.email} for row in new]))


def _seal(edits: PendingEdits, loaded: LoadedGame) -> LoadedGame:
    old = loaded.chain
    rows = old.rows_for(loaded.unsealed)
    if not rows:
        return loaded
    title = old.title or find_tab(edits.snapshot, chain.TAB) or chain.TAB
    new_tab = Rewrite(title, [chain.COLUMNS, *rows], output_format(chain.TAB), cut_above=chain.CUT_ABOVE)
    edits.queue([Append(title, rows, chain.CUT_ABOVE) if old.title else new_tab])
    new = chain.Chain(title, [*old.records, *loaded.unsealed], rows[-1][-1])
    return replace(loaded, chain=new, unsealed=())
