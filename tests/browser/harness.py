"""Runs the program under test, and acts on the Explorer as a user would."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("DOBUTSU_BIN", ROOT / "target/debug/dobutsu")).resolve()
RECORDS = ROOT / "tests/data/records"
# Enough for a site's hundreds of downloads on a busy machine. A passing test does not wait.
TIMEOUT_MS = 180_000
START = "S/gle/-c-/-C-/ELG/-"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}

# With the browser's own bars taken off.
SHORT_PHONE = PHONE | {"viewport": {"width": 360, "height": 540}}
PHONE_ON_ITS_SIDE = PHONE | {"viewport": {"width": 640, "height": 320}}

on_any_phone = pytest.mark.parametrize(
    "phone", [SHORT_PHONE, PHONE_ON_ITS_SIDE], ids=["upright", "on its side"]
)
on_a_site = pytest.mark.pairings("chromium-site")
on_a_site_in_both_browsers = pytest.mark.pairings("chromium-site", "firefox-site")
on_both_back_ends = pytest.mark.pairings("chromium-serve", "chromium-site")
# Both browsers and both back ends, in half the time of all four pairings.
crosswise = pytest.mark.pairings("chromium-serve", "firefox-site")
everywhere = pytest.mark.pairings(
    "chromium-serve", "chromium-site", "firefox-serve", "firefox-site"
)


def answer(directory, *arguments):
    """What a command prints with --json."""
    command = [PROGRAM, *arguments, "--json", "--dir", directory]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def spot(page, name):
    """A square such as b2, or a piece in hand such as C."""
    return page.locator(f'#board [data-spot="{name}"]')


def click(page, *names):
    for name in names:
        spot(page, name).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def new_game(page, set_up="The usual game"):
    press(page, "New")
    page.get_by_role("button", name=set_up).click()


def paste(page, text):
    press(page, "Paste")
    page.locator("#paste-text").fill(text)
    press(page, "Open")


def open_record(page, name):
    """Opens a file of tests/data/records, and waits for its review."""
    expect(page.locator("#board .square").first).to_be_visible()
    page.locator("#paste-file").set_input_files(RECORDS / name)
    expect(page.locator("#review-summary")).not_to_be_empty()


def play(page, *moves):
    """Plays steps such as b3b2 at the end of the game, each once the last is on the board."""
    for move in moves:
        expect(spot(page, move[:2])).to_have_class(re.compile("movable"))
        click(page, move[:2], move[2:])
        expect(spot(page, move[:2])).to_have_class(re.compile("empty"))


def tap_move(page, move):
    """Plays a step or a drop of Sente's."""
    click(page, move[0] if move[1] == "*" else move[:2], move[2:])


def open_line(page):
    """A site follows the best line only when asked to."""
    expect(page.locator("#headline")).not_to_be_empty()
    if page.locator("#line-card").get_attribute("open") is None:
        page.locator("#line-card summary").click()


def expect_plies(page, count):
    expect(page.locator("#plies li")).to_have_count(count)


def hold(page, pattern):
    """Keeps matching requests from the server. The list that it returns fills with their routes."""
    routes = []
    page.route(pattern, lambda route: routes.append(route))
    return routes


def cut_off(page, pattern):
    page.route(pattern, lambda route: route.abort("connectionrefused"))


def address(page):
    """Unlike `page.url`, it cannot lag behind what the page shows."""
    return page.evaluate("location.href")


def tap_twice(locator):
    """The events are all made first, so a busy machine cannot part their times."""
    locator.evaluate(
        """(target) => {
            const { x: clientX, y: clientY } = target.getBoundingClientRect();
            const how = { bubbles: true, detail: 1, pointerType: "touch", clientX, clientY };
            const names = ["pointerdown", "click", "pointerdown", "click"];
            const events = names.map((name) => new PointerEvent(name, how));
            for (const event of events) target.dispatchEvent(event);
        }"""
    )


def expect_in_sight(locator):
    """Waits until all of an element is on the screen, with nothing over it."""
    expect(locator).to_be_in_viewport(ratio=0.99)
    comes_on_top = """async (element, timeout) => {
        for (const end = Date.now() + timeout; Date.now() < end; ) {
            const { left, top, width, height } = element.getBoundingClientRect();
            const at = (y) => document.elementFromPoint(left + width / 2, y);
            if ([top + 3, top + height - 3].every((y) => element.contains(at(y)))) return true;
            await new Promise((resolve) => setTimeout(resolve, 100));
        }
        return false;
    }"""
    assert locator.evaluate(comes_on_top, TIMEOUT_MS)


def expect_position(page, position):
    """Waits until the position and its analysis are on show."""
    expect(page.locator("#position")).to_have_text(position)
    expect(page.locator("#analysis")).not_to_have_attribute("aria-busy", "true")


def expect_no_sideways_scroll(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
