"""What only the static site has: its sizes and failed fetches."""

import gzip
import json

import pytest
from harness import (
    START,
    click,
    expect_plies,
    expect_position,
    on_a_site,
    on_a_site_in_both_browsers,
    open_line,
)
from playwright.sync_api import expect


def flip_a_bit(body):
    return body[:40] + bytes([body[40] ^ 1]) + body[41:]


def shards_by(change):
    return lambda name, body: change(body) if name.endswith(".bin") else body


@on_a_site
def test_the_downloads_keep_their_limits(visit, host, written):
    assert sum(path.is_file() for path in written.rglob("*")) < 10_000
    files = json.loads((written / "files.json").read_text())["page"]
    assert sum(len(gzip.compress((written / name).read_bytes(), 6)) for name in files) <= 600_000

    page = visit(host.url)
    expect(page.locator("#headline")).to_have_text("Gote wins in 78 plies")
    assert 0 < host.table_bytes() <= 200_000
    # The line rates every move of every position of a perfect game.
    open_line(page)
    expect(page.locator("#line button")).to_have_count(78)
    assert host.table_bytes() <= 10_000_000


@on_a_site_in_both_browsers
def test_a_failed_fetch_offers_a_retry_and_shows_no_value(visit, host):
    page = visit(host.url)
    expect_position(page, START)
    for change, move, plies in [(lambda _: None, "b3b2", 1), (flip_a_bit, "c1b2", 2)]:
        host.tamper = shards_by(change)
        click(page, move[:2], move[2:])
        expect(page.get_by_role("button", name="Try again")).to_be_visible()
        expect(page.locator("#headline")).to_have_text("No value")
        expect(page.locator("#moves button")).to_have_count(0)
        expect_plies(page, plies)
        host.mend()
        # The page also retries by itself, and the button may be gone before a click could reach it.
        page.evaluate("document.querySelector('#notice button')?.click()")
        expect(page.locator("#headline")).to_have_text(f"Gote wins in {76 - plies} plies")
        expect(page.locator("#notice")).to_be_empty()


@on_a_site
@pytest.mark.parametrize("missing", ["dobutsu.wasm", "worker.js", "setup.json"])
def test_a_start_that_fails_is_tried_again(visit, host, missing):
    host.tamper = lambda name, body: None if name.endswith(missing) else body
    page = visit(f"{host.url}?moves=b3b2")
    expect(page.locator("#notice")).to_contain_text("could not be fetched")
    host.mend()
    expect(page.locator("#headline")).to_have_text("Gote wins in 75 plies")
    expect_plies(page, 1)
