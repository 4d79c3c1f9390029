"""Runs the program under test, and acts on the Explorer as a user would."""

import json
import os
import subprocess
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("DOBUTSU_BIN", ROOT / "target/debug/dobutsu")).resolve()
RECORDS = ROOT / "tests/data/records"
START = "S/gle/-c-/-C-/ELG/-"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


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


def paste(page, text):
    press(page, "Paste")
    page.locator("#paste-text").fill(text)
    press(page, "Open")


def expect_position(page, position):
    """Waits until the position and its analysis are on show."""
    expect(page.locator("#position")).to_have_text(position)
    expect(page.locator("#analysis")).not_to_have_attribute("aria-busy", "true")


def expect_no_sideways_scroll(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
