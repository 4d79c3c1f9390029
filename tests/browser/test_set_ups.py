"""Handicaps, fewer pieces, and a directory with a start of its own."""

import subprocess
import sys

import pytest
from file_host import hosting
from harness import (
    PROGRAM,
    START,
    address,
    answer,
    expect_in_sight,
    expect_plies,
    expect_position,
    new_game,
    on_a_site,
    on_any_phone,
    paste,
    play,
    press,
)
from playwright.sync_api import expect

LIONS_AND_CHICKS = "S/-l-/-c-/-C-/-L-/-"
OWN_START = "G/l--/-c-/-C-/--L/-"

on_linux = pytest.mark.skipif(
    sys.platform != "linux", reason="XDG_DATA_HOME moves the default directories only there"
)


@on_linux
def test_a_server_makes_the_table_of_a_set_up_or_of_a_pasted_position(visit, site):
    page = visit(site)
    play(page, "b3b2")
    new_game(page, "Lions and chicks")
    expect(page.locator("#headline")).to_have_text("Sente wins in 15 plies")
    press(page, "New")
    page.keyboard.press("Enter")
    expect_position(page, LIONS_AND_CHICKS)

    page.get_by_label("The table’s side").select_option("G")
    new_game(page, "Chick handicap")
    expect(page.locator("#plies li")).to_have_count(1)
    assert "position=G/gle/---/-C-/ELG/-" in address(page)
    paste(page, "S/l--/---/-G-/--L/-")
    expect_position(page, "S/l--/---/-G-/--L/-")
    expect(page.locator("#moves button")).to_have_count(6)


@on_any_phone
def test_a_phone_shows_every_set_up(visit, site, phone):
    page = visit(site, **phone, locale="ja-JP")
    press(page, "はじめる")
    expect(page.locator("#set-ups button")).to_have_count(6)
    for button in page.locator("#new-dialog button").all():
        expect_in_sight(button)


def test_every_view_begins_at_the_directorys_start(visit, serve, tmp_path):
    answer(tmp_path, "solve", "--start", OWN_START)
    page = visit(serve(tmp_path))
    expect_position(page, OWN_START)
    play(page, "b2b3")
    press(page, "New")
    expect(page.get_by_role("button", name="The usual game")).to_have_count(0)
    page.get_by_role("button", name="own start").click()
    expect_position(page, OWN_START)

    page.get_by_role("link", name="Rules").click()
    expect(page.locator("#animals strong")).to_have_text(["lion", "chick", "hen"])
    expect(page.get_by_text("Gote goes first")).to_be_visible()
    page.get_by_role("link", name="Puzzles").click()
    expect(page.locator("#detail")).to_contain_text("Your turn")
    assert not set(address(page).split("position=S")[1]) & set("GgEe")
    page.get_by_role("link", name="Progress").click()
    expect(page.locator("#game")).to_have_text(f"With 2 chicks, from {OWN_START}")
    expect(page.locator("#map thead th")).to_have_count(3)
    chunks = answer(tmp_path, "status", "--chunks")["chunks"]
    expect(page.locator("#map tbody td")).to_have_count(len(chunks))


@on_linux
def test_progress_offers_each_set_that_is_solved(visit, serve, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    for flags in [["--board", "3x3"], ["--start", "S/-l-/---/-L-/Cc"]]:
        subprocess.run([PROGRAM, "solve", *flags], check=True, capture_output=True)
    page = visit(f"{serve(None)}progress")
    expect(page.locator("#map thead th")).to_have_count(27)
    page.locator("#board-menu").select_option("3x3 with 2 chicks")
    expect(page.locator("#map thead th")).to_have_count(3)


@on_a_site
def test_a_site_offers_only_what_its_table_answers(visit, host, tmp_path):
    page = visit(f"{host.url}?moves=b3b2")
    expect_plies(page, 1)
    press(page, "New")
    expect_position(page, START)
    paste(page, LIONS_AND_CHICKS)
    expect(page.locator("#paste-error")).to_contain_text("not that with 2 chicks")

    answer(tmp_path / "table", "solve", "--start", OWN_START)
    answer(tmp_path / "table", "site", "-o", tmp_path / "site")
    with hosting(tmp_path / "site") as small:
        page = visit(small.url)
        expect_position(page, OWN_START)
        press(page, "New")
        titles = ["The table’s own start", "Lions and chicks"]
        expect(page.locator("#set-ups strong")).to_have_text(titles)
        page.get_by_role("button", name="Lions and chicks").click()
        expect(page.locator("#headline")).to_have_text("Sente wins in 15 plies")
