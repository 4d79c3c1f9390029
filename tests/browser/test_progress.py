"""The Progress view, and both views while a solve comes and goes."""

import re
import shlex
import shutil
import signal
import subprocess
import time

import pytest
from harness import (
    PHONE,
    PROGRAM,
    answer,
    click,
    expect_in_sight,
    expect_no_sideways_scroll,
    expect_position,
    spot,
)
from playwright.sync_api import expect


def has_finished_a_ply(directory):
    try:
        return answer(directory, "status")["ply"] > 0
    except subprocess.CalledProcessError:
        return False


def with_mirror_images(status, field):
    return sum(chunk["weight"] * chunk[field] for chunk in status["chunks"])


def test_the_map_and_the_chart_show_the_status(visit, site, table):
    status = answer(table, "status", "--chunks")
    page = visit(f"{site}progress")
    expect(page.locator("#state")).to_have_text("4x3 is solved")
    cells = page.locator("#map tbody td")
    expect(cells).to_have_count(len(status["chunks"]))

    lions = status["chunks"][0]["lions"]
    chunks = {chunk["hand"]: chunk for chunk in status["chunks"] if chunk["lions"] == lions}
    cells.first.click()
    expect(page.locator("#chunk-figures")).to_contain_text(f"Won{chunks['-']['won']:,} ")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#chunk-name")).to_have_text(f"Lions {lions}, C in hand")
    expect(page.locator("#chunk-figures")).to_contain_text(f"Drawn{chunks['C']['open']:,} ")
    page.get_by_label("What the map shows").select_option(label="Last change")
    expect(page.locator("#scale")).to_have_text("A full cell is ply 173.")

    expect(page.locator("#plies rect")).to_have_count(173)
    page.locator("#plies").press("Home")
    page.locator("#plies").press("ArrowRight")
    expect(page.locator("#ply-figures")).to_have_text(
        f"Ply 2: {status['decided_per_ply'][1]:,} lost"
    )


def test_a_phone_shows_a_tapped_chunk(visit, site):
    page = visit(f"{site}progress", **PHONE)
    for index, block in [(30, "end"), (400, "center")]:
        cell = page.locator("#map tbody td").nth(index)
        cell.evaluate("(cell, block) => cell.scrollIntoView({ block })", block)
        cell.tap()
        expect_in_sight(page.locator("#chunk-figures"))
        expect_in_sight(cell)
    expect_no_sideways_scroll(page)


def test_it_follows_a_running_solve_and_its_interruption(visit, serve, tmp_path):
    page = visit(f"{serve(tmp_path)}progress")
    expect(page.locator("#notice")).to_contain_text("dobutsu solve")
    command = [
        PROGRAM,
        "solve",
        "--disk",
        "300MB",
        "--threads",
        "1",
        "--checkpoint-every",
        "0s",
        "--dir",
        tmp_path,
    ]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as solver:
        try:
            while solver.poll() is None and not has_finished_a_ply(tmp_path):
                time.sleep(0.02)
            # Paused, it keeps its lock, and cannot finish before the page is looked at.
            solver.send_signal(signal.SIGSTOP)
            expect(page.locator("#state")).to_have_text("The 4x3 solve is paused or held up")
            expect(page.locator("#figures")).to_contain_text(re.compile(r"Last progress.* s ago"))
            expect(page.locator("#figures")).not_to_contain_text("Decided a second")
        finally:
            solver.kill()
    expect(page.locator("#state")).to_have_text("The 4x3 solve is interrupted")
    status = answer(tmp_path, "status", "--chunks")
    expect(page.locator("#open")).to_contain_text(f"Open {with_mirror_images(status, 'open'):,} ")
    expect(page.locator("#plies rect")).to_have_count(status["ply"])
    expect(page.locator("#work-done")).to_contain_text(f" {int(100 * status['share_done'])}%")
    expect(page.locator("#disk-used")).to_contain_text("of a budget of 300.0 MB")
    assert page.locator("#disk-bar").evaluate("bar => bar.value") == status["disk_bytes"] / 300e6
    page.get_by_label("What the map shows").select_option(label="Folded ply")
    expect(page.locator("#scale")).to_have_text(f"A full cell is ply {status['ply']}.")
    page.get_by_label("What the map shows").select_option("open")
    assert shlex.split(page.locator("#advice code").inner_text())[-2:] == ["--dir", str(tmp_path)]

    most_open = sorted((chunk["open"] for chunk in status["chunks"]), reverse=True)
    expect(page.locator("#leaders strong")).to_have_text([f"{count:,}" for count in most_open[:12]])
    expect(page.locator("#scale")).to_have_text(f"A full cell is {most_open[0]:,} positions.")
    page.locator("#leaders button").first.click()
    expect(page.locator("#chunk-figures")).to_contain_text(f"Open{most_open[0]:,} ")
    expect(page.locator("#map [aria-selected]")).to_have_css("--low", "100.0%")
    shutil.rmtree(tmp_path)


def test_the_explorer_notices_a_new_table_of_another_board(visit, serve, tmp_path):
    page = visit(serve(tmp_path))
    expect(page.locator("#notice")).to_contain_text("dobutsu solve")
    answer(tmp_path, "solve", "--board", "3x3")
    expect(page.locator("#headline")).to_have_text("Sente wins in 11 plies")
    expect(page.locator(".square")).to_have_count(9)
    click(page, "C", "a2")
    expect_position(page, "G/gle/C--/ELG/c")


def test_the_charts_bars_add_up_to_the_totals(visit, site, table):
    decided = answer(table, "status")["decided_per_ply"]
    page = visit(f"{site}progress")
    expect(page.locator("#won")).to_contain_text(f"Won {sum(decided[0::2]):,} ")
    expect(page.locator("#lost")).to_contain_text(f"Lost {sum(decided[1::2]):,} ")


@pytest.mark.parametrize("query", ["", "?board=4x3"])
def test_opened_before_any_solve_it_follows_the_first(visit, serve, tmp_path, query):
    page = visit(f"{serve(tmp_path)}progress{query}")
    expect(page.locator("#notice")).to_contain_text("no table")
    answer(tmp_path, "solve", "--board", "3x3")
    expect(page.locator("#state")).to_have_text("3x3 is solved")


def test_the_advice_works_when_pasted(visit, serve, tmp_path):
    page = visit(serve(tmp_path / "my tables", "--board", "3x3", "--rules", "no-drops"))
    program, *arguments = shlex.split(page.locator("#notice code").inner_text())
    assert program == "dobutsu"
    subprocess.run([PROGRAM, *arguments], check=True, capture_output=True)
    expect(page.locator(".square")).to_have_count(9)
    expect(page.locator("#rules")).to_have_text("Rules: no-drops")
    expect(page.locator("#notice")).to_be_empty()


def test_both_views_follow_the_rules_of_the_table(visit, serve, tmp_path):
    page = visit(serve(tmp_path))
    answer(tmp_path, "solve", "--board", "3x3", "--rules", "giraffe=fW+fF,no-drops")
    probe = answer(tmp_path, "probe")
    name = "Rules: " + answer(tmp_path, "status")["rules"].replace(",", ", ")
    expect(page.locator("#rules")).to_have_text(name)
    expect(page.locator("#moves .move-text")).to_have_text(
        [move["text"] for move in probe["moves"]]
    )
    heights = (
        spot(page, "c3")
        .locator("circle")
        .evaluate_all("all => all.map(dot => dot.cy.baseVal.value)")
    )
    assert len(heights) == 3 and max(heights) < 50
    page.get_by_role("link", name="Progress").click()
    expect(page.locator("#state")).to_have_text("3x3 is solved")
    expect(page.locator("#rules")).to_have_text(name)
