"""Times whose meaning takes the rest of the workbook to decide."""

from zoneinfo import ZoneInfo

import pytest

from engine.model.problems import GameError
from tests.sheets_sync.reading.game import read, utc

BERLIN = ZoneInfo("Europe/Berlin")


def votes(*times):
    return {"Form Vote": [["Timestamp", "Player", "Vote"], *([at, f"P{n}", "Bob"] for n, at in enumerate(times))]}


def seal(submissions):
    return {row.id: row.at for row in submissions}


def instants(rows):
    return [f"{row.at:%m-%d %H:%M}" for row in rows.submissions]


@pytest.mark.parametrize(
    ("host_time", "about", "expected"),
    [
        ("13/01/2030 9:00", {}, "02-01 10:00"),
        ("01/13/2030 9:00", {}, "01-02 10:00"),
        ("13/01/2030 9:00", {"locale": "en_US"}, "02-01 10:00"),
        ("2030-01-01 9:00", {"locale": "en_US"}, "01-02 10:00"),
        ("2030-01-01 9:00", {"locale": "en_GB"}, "02-01 10:00"),
        ("2030-01-01 9:00", {"locale": "en_US", "date_order": "day first"}, "02-01 10:00"),
        ("2030-01-01 9:00", {"date_order": "month first"}, "01-02 10:00"),
    ],
)
def test_date_order_comes_from_the_setting_then_the_workbook_then_the_locale(host_time, about, expected):
    tabs = {**votes("01/02/2030 10:00"), "Host": [["Timestamp", "Action"], [host_time, "start"]]}
    assert instants(read(tabs, **about)) == [expected]


@pytest.mark.parametrize(
    ("others", "locale"), [([], ""), ([], "en_CA"), (["13/01/2030 9:00", "01/13/2030 9:00"], "de")]
)
def test_an_order_that_nothing_decides_is_refused(others, locale):
    with pytest.raises(GameError, match=r'Form Vote, row 2: "01/02/2030 10:00" could have.*set Date order'):
        read(votes("01/02/2030 10:00", *others), locale=locale)


@pytest.mark.parametrize(
    ("text", "words"),
    [("01/13/2030 9:00", "Date order is day first"), ("", "It is empty"), ("2030-01-01", "no time"), ("x", "not a")],
)
def test_a_bad_time_costs_only_its_row(text, words):
    rows = read(votes(text, "2030-01-01 10:00:00"), date_order="day first")
    (problem,) = rows.problems
    assert (problem.level, problem.source, words in problem.text) == ("error", ("Form Vote", 2), True)
    assert instants(rows) == ["01-01 10:00"]


def test_a_time_without_a_zone_is_in_the_games():
    rows = read(votes("2030-07-01 12:00:00", 47484.5, "2030-07-01 12:00 UTC"), zones=[BERLIN])
    assert instants(rows) == ["07-01 10:00", "01-01 11:00", "07-01 12:00"]


def test_the_repeated_hour_is_told_apart_by_row_order():
    rows = read(votes("2030-10-27 02:40:00", "2030-10-27 02:10:00", "2030-10-27 03:05:00"), zones=[BERLIN])
    assert (instants(rows), rows.problems) == (["10-27 00:40", "10-27 01:10", "10-27 02:05"], [])


@pytest.mark.parametrize(("now", "expected"), [("00:31", "10-27 00:30"), ("01:31", "10-27 01:30")])
def test_a_running_worker_knows_which_hour_it_is_and_the_seal_keeps_it(now, expected):
    tabs = votes("2030-10-27 02:30:00")
    live = read(tabs, zones=[BERLIN], now=utc(f"2030-10-27 {now}"))
    later = read(tabs, zones=[BERLIN], sealed=seal(live.submissions))
    assert (instants(live), instants(later), live.problems, later.problems) == ([expected], [expected], [], [])


@pytest.mark.parametrize(
    ("text", "expected", "words"),
    [("2030-10-27 02:30:00", "10-27 00:30", "came twice"), ("2030-03-31 02:30:00", "03-31 01:30", "clocks skipped")],
)
def test_a_doubtful_hour_earns_a_warning(text, expected, words):
    rows = read(votes(text), zones=[BERLIN])
    assert instants(rows) == [expected]
    assert [(problem.level, words in problem.text) for problem in rows.problems] == [("warning", True)]


def test_sealed_rows_keep_their_instant_when_the_sheets_zone_changes():
    sealed = seal(read(votes(47484.5), zones=[BERLIN]).submissions)
    rows = read(votes(47484.5, 47484.75), zones=[ZoneInfo("Asia/Tokyo"), BERLIN], sealed=sealed)
    assert instants(rows) == ["01-01 11:00", "01-01 09:00"]


def test_american_dates_do_not_decide_for_dotted_ones():
    with pytest.raises(GameError, match=r'both kinds .*"1/13/2030 9:00".*"01\.02\.2030 10:00"'):
        read(votes("01.02.2030 10:00", "1/13/2030 9:00"))
    assert instants(read(votes("01.02.2030 10:00", "01.13.2030 9:00"))) == ["01-02 10:00", "01-13 09:00"]


def test_a_short_year_that_comes_first_is_not_taken_for_the_day():
    with pytest.raises(GameError, match='row 2: "30/01/12 10:00" seems to start with a year of two digits'):
        read(votes("30/01/12 10:00", "30/01/13 10:00", "30/01/14 10:00"))
    assert instants(read(votes("30/12/29 10:00", "30/01/30 10:00"))) == ["12-30 10:00", "01-30 10:00"]


def test_a_wrong_year_is_pointed_out():
    rows = read(votes("2030-01-01 10:00", "2030-01-09 10:00", "2031-01-01 11:00"), now=utc("2030-01-02 00:00"))
    assert [(problem.source.row, problem.code, "2031" in problem.text) for problem in rows.problems] == [
        (4, "doubtful-year", True)
    ]


def test_sealed_rows_are_known_again_without_their_seconds():
    def tab(*rows):
        return {"Form Vote": [["Timestamp", "Player", "Vote"], *([f"2030-01-01 10:{at}", "Al", to] for at, to in rows)]}

    first = read(tab(("00:00", "Bo"), ("00:10", "Cy"), ("00:40", "Bo"), ("00:40", "Bo"))).submissions
    sealed = seal(first)
    again = read(tab(("00", "Bo"), ("00", "Cy"), ("00", "Bo"), ("00", "Bo"), ("00", "Di")), sealed=sealed).submissions
    assert (again[:4], again[4].at) == (first, utc("2030-01-01 10:00"))
    beside = read(tab(("00:00", "Cy"), ("00:10", "Cy")), sealed=sealed).submissions
    assert [(row.at.second, row.id in sealed) for row in beside] == [(0, False), (10, True)]


@pytest.mark.parametrize(("by_form", "by_page"), [("00", "02"), ("02", "00")])
def test_a_row_on_the_full_minute_is_not_taken_for_its_sealed_twin_from_the_other_way_in(by_form, by_page):
    form = {"Form Vote": [["Timestamp", "Player", "Vote"], [f"2030-01-01 10:00:{by_form}", "Al", "Bo"]]}
    row = [f"2030-01-01 10:00:{by_page}+00:00", "Al", "Vote", "k1", "Bo"]
    page = {"Page responses": [["Timestamp", "Player", "Form", "Key", "Vote"], row]}
    sealed = seal(read(page if by_page == "02" else form).submissions)
    rows = read(form | page, sealed=sealed).submissions
    assert sorted((row.at.second, row.id in sealed) for row in rows) == [(0, False), (2, True)]
