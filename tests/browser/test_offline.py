"""Storing a site, and using it with no connection."""

import json
import threading

import pytest
from file_host import hosting
from harness import (
    ROOT,
    TIMEOUT_MS,
    answer,
    on_a_site,
    on_a_site_in_both_browsers,
    open_line,
    press,
)
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    """The folder of a 3x3 site, written from a table of format 1."""
    folder = tmp_path_factory.mktemp("3x3-site")
    answer(ROOT / "tests/released/format-1/finished", "site", "-o", folder)
    return folder


@pytest.fixture
def host(converted):
    with hosting(converted) as started:
        yield started


def store(page):
    page.get_by_role("button", name="Store everything").click()


def expect_stored(page):
    status = page.locator("#offline-status")
    expect(status).to_contain_text("Everything is stored")


def hang(host, is_held):
    """Keeps back the files that are chosen, until the event that it returns is set."""
    released = threading.Event()

    def tamper(name, body):
        if is_held(name):
            # It outlasts any wait of a test, which must not pass because the file came after all.
            released.wait(2 * TIMEOUT_MS / 1000)
        return body

    host.tamper = tamper
    return released


@on_a_site_in_both_browsers
def test_a_site_from_a_format_1_table_works_offline(visit, host):
    page = visit(host.url)
    expect(page.locator("#headline")).to_have_text("Sente wins in 11 plies")
    last = json.loads((host.folder / "files.json").read_text())["shards"][-1]
    host.tamper = lambda name, body: body[:-1] if name.endswith(last) else body
    store(page)
    warning = page.locator("#offline-warning")
    expect(warning).to_contain_text("failed part of the way")
    host.mend()
    press(page, "Try again")
    expect_stored(page)

    host.tamper = lambda *_: None
    page.goto(f"{host.url}?position=S/gle/---/ELG/Cc")
    open_line(page)
    expect(page.locator("#line button")).to_have_count(11)
    page.get_by_role("link", name="Puzzles").click()
    expect(page.locator("#detail")).to_contain_text("Your turn")


@on_a_site
def test_storing_goes_on_in_another_page_and_removing_asks_first(visit, host):
    page = visit(host.url)
    released = hang(host, lambda name: name == "files.json")
    store(page)
    press(page, "Stop")
    store(page)
    expect(page.locator("#offline-status")).to_contain_text("Storing…")
    host.tamper = lambda name, body: None if name == "files.json" else body
    page.get_by_role("link", name="Rules").click()
    released.set()
    expect(page.locator("#offline-warning")).to_contain_text("has stopped")
    host.mend()
    page.get_by_role("link", name="Explorer").click()
    expect_stored(page)

    press(page, "Remove it")
    press(page, "Keep it")
    expect_stored(page)
    press(page, "Remove it")
    press(page, "Yes, remove it")
    expect(page.get_by_role("button", name="Store everything")).to_be_visible()
    assert page.evaluate("caches.keys()") == []


@on_a_site
def test_a_connection_that_hangs_is_waited_for_once(visit, host):
    page = visit(host.url)
    expect(page.locator("#headline")).to_have_text("Sente wins in 11 plies")
    store(page)
    expect_stored(page)
    asked = []
    released = hang(host, lambda name: asked.append(name) or True)
    page.goto(f"{host.url}puzzles.html")
    expect(page.locator("#detail")).to_contain_text("Your turn")
    released.set()
    # The browser itself looks for a newer service worker.
    assert set(asked) <= {"puzzles.html", "service-worker.js"}


@on_a_site
def test_it_works_offline_where_the_host_redirects_pages(visit, host):
    host.drops_extensions = True
    page = visit(host.url)
    store(page)
    expect_stored(page)
    page.get_by_role("link", name="Puzzles").click()
    expect(page.locator("#detail")).to_contain_text("Your turn")

    host.tamper = lambda *_: None
    for name in ["puzzles", "puzzles.html"]:
        page.goto(host.url + name)
        expect(page.locator("#detail")).to_contain_text("Your turn")
