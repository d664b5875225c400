"""The private page in Chromium. No link to a form is followed out of the browser."""

from contextlib import contextmanager
from datetime import datetime

import pytest

from engine.registry import RULESET_NAMES
from tests.support.browser import PHONE, assert_accessible
from tests.support.hosting import SEVEN, serving
from tests.webhook.page_games import filled, path_of, under_way, with_pages

ODD = "<img src=x onerror=alert(1)> & $& 李"
FIRST_ORDER = ["Ben", "Cleo", "Dev", "Edda", "Finn", ODD, "No Lynch", "Ada"]


@contextmanager
def visit(browser, hosted, player, **device):
    """It also holds the page to its own address and no error, such as one of its own policy."""
    with serving(hosted.game) as url, browser.new_context(**device) as context:
        page, asked, errors = context.new_page(), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.clock.set_fixed_time(hosted.clock.now())
        page.goto(url + path_of(hosted, player))
        yield page
        assert ({address.partition("?")[0] for address in asked}, errors) == ({page.url.partition("?")[0]}, [])


def order(page):
    return [row.get_attribute("data-name") for row in page.locator(".ranking li").all()]


def google_link(page):
    return page.locator('[data-form="Nomination"] .google a')


@pytest.fixture
def ranking(hosting):
    players = [SEVEN[0], {**SEVEN[1], "Aliases": "Benny"}, *SEVEN[2:6], {**SEVEN[6], "Player": ODD}]
    hosted = with_pages(hosting, "time-travel", players)
    hosted.command("start")
    return hosted


@pytest.mark.parametrize("ruleset", RULESET_NAMES)
def test_each_ruleset_fits_a_phone_and_prefills_its_forms(browser, hosting, ruleset):
    hosted = under_way(hosting, ruleset, 5 if ruleset == "time-travel" else 2)  # a phase in which all vote
    status = hosted.status()
    player = status["Alive"].split(", ")[0]
    role = hosted.column("Messages", "Result", To=player, Kind="role")[-1]
    with visit(browser, hosted, player, **PHONE, timezone_id="Asia/Tokyo", locale="en-GB") as page:
        assert page.inner_text("h1") == player
        assert all(part in page.text_content("#role h2") for part in role.split(": "))
        address = page.locator(".google a").first.get_attribute("href")
        assert filled(address)[:3] == [player, hosted.code(player), status["Phase"]]
        deadline = datetime.fromisoformat(status["Deadline"])
        assert f"{(deadline.hour + 9) % 24}:{deadline.minute:02} GMT+9" in page.inner_text("time")
        assert page.inner_text("#left").endswith("left")
        assert_accessible(page)


def test_a_list_reordered_by_keyboard_survives_a_reload_and_counts(browser, ranking):
    with visit(browser, ranking, "Ada") as page:
        assert order(page) == FIRST_ORDER
        page.locator(".handle").nth(5).focus()
        for key in ("Home", "ArrowUp", "ArrowDown", "ArrowDown", "ArrowUp", "Tab", "End"):
            page.keyboard.press(key)
        wanted = ["Ben", ODD, "Dev", "Edda", "Finn", "No Lynch", "Ada", "Cleo"]
        assert order(page) == wanted
        assert "Cleo is number 8" in page.inner_text(".moved")
        page.reload()
        assert (order(page), google_link(page).count()) == (wanted, 0)
        page.locator('[data-form="Nomination"] .button').click()
        assert "Counted" in page.inner_text(".notice")
    with visit(browser, ranking, "Ada") as page:
        assert ", ".join(wanted) in page.inner_text('[data-form="Nomination"] .stands')
        assert order(page) == wanted


def test_a_finger_drags_and_taps(browser, ranking):
    with visit(browser, ranking, "Ada", **PHONE) as page:
        page.locator(".ranking").evaluate("list => list.scrollIntoView({block: 'center'})")
        start, end = (page.locator(".handle").nth(place).bounding_box() for place in (4, 0))
        screen = page.context.new_cdp_session(page)
        for step, kind in enumerate(["touchStart", *["touchMove"] * 4]):
            finger = {"x": start["x"] + 22, "y": start["y"] + 22 + (end["y"] - start["y"]) * step / 4}
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        page.wait_for_timeout(200)  # lifted on the move it is a fling, and the browser spends the next tap to end that
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.get_by_label("Move Ben down").tap()
        page.get_by_label("Move No Lynch up").tap()
        wanted = ["Finn", "Cleo", "Ben", "Dev", "Edda", "No Lynch", ODD, "Ada"]
        assert order(page) == page.locator(".unscripted textarea").input_value().split("\n") == wanted


def test_the_last_list_is_known_through_aliases_replacements_and_later_days(browser, ranking):
    ranking.send("Nomination", "Ada", {"Nomination list": "1. edda 2. @benny"})
    ranking.command("replace", "Edda", "Zoe")
    while ranking.status()["Phase"] != "Day 2 Discussion":
        ranking.tick_close()
    with visit(browser, ranking, "Ada") as page:
        assert order(page)[:2] == ["Zoe", "Ben"]
        assert len(order(page)) == 8


def test_without_scripts_the_page_still_takes_a_list(browser, ranking):
    with serving(ranking.game) as url, browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(url + path_of(ranking, "Ada"))
        assert ranking.status()["Deadline"][:16] in page.inner_text("time")
        assert filled(google_link(page).get_attribute("href"))[3:] == FIRST_ORDER
        assert not page.locator(".handle").first.is_visible()
        page.locator('[data-form="Nomination"] textarea').fill("Finn\nBen")
        page.locator('[data-form="Nomination"] .button').click()
        assert "Your Nomination list is Finn, Ben." in page.inner_text(".notice.good")


@pytest.mark.parametrize("height", [80, 200, 440])
def test_two_taps_on_one_spot_move_one_name_twice(browser, ranking, height):
    with visit(browser, ranking, "Ada", **PHONE) as page:
        arrow = page.get_by_label("Move Edda up")
        arrow.evaluate("(arrow, height) => scrollBy(0, arrow.getBoundingClientRect().top - height)", height)
        box = arrow.bounding_box()
        for _ in range(2):
            page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
            page.mouse.click(box["x"] + 10, box["y"] + 20)
        assert order(page)[:4] == ["Ben", "Edda", "Cleo", "Dev"]


def test_it_follows_light_and_dark(browser, ranking):
    def brightness(page, part):
        colour = page.evaluate(f"getComputedStyle(document.body).{part}")
        return sum(map(int, colour[4:-1].split(","))) / 3

    with visit(browser, ranking, "Ada", color_scheme="light") as page:
        assert brightness(page, "color") < 64 < 192 < brightness(page, "backgroundColor")
        page.emulate_media(color_scheme="dark")
        assert brightness(page, "backgroundColor") < 64 < 192 < brightness(page, "color")
