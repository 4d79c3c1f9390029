"""The Progress view, and both views while a solve comes and goes."""

import shutil
import signal
import subprocess
import time

from harness import (
    PHONE,
    PROGRAM,
    answer,
    click,
    expect_no_sideways_scroll,
    expect_position,
)
from playwright.sync_api import expect


def has_finished_a_ply(directory):
    try:
        return answer(directory, "status")["ply"] > 0
    except subprocess.CalledProcessError:
        return False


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
    page.locator("#map tbody td").nth(30).tap()
    expect(page.locator("#chunk-figures")).to_be_in_viewport()
    expect_no_sideways_scroll(page)


def test_it_follows_a_running_solve_and_its_interruption(visit, serve, tmp_path):
    page = visit(f"{serve(tmp_path)}progress")
    expect(page.locator("#notice")).to_contain_text("dobutsu solve")
    command = [
        PROGRAM,
        "solve",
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
            expect(page.locator("#state")).to_have_text("Solving 4x3…")
            expect(page.locator("#figures")).to_contain_text("Decided a second")
        finally:
            solver.kill()
    expect(page.locator("#state")).to_have_text("The 4x3 solve is interrupted")
    status = answer(tmp_path, "status")
    expect(page.locator("#open")).to_contain_text(f"Open {status['open']:,} ")
    expect(page.locator("#plies rect")).to_have_count(status["ply"])
    shutil.rmtree(tmp_path)


def test_the_explorer_notices_a_new_table_of_another_board(visit, serve, tmp_path):
    page = visit(serve(tmp_path))
    expect(page.locator("#notice")).to_contain_text("dobutsu solve")
    answer(tmp_path, "solve", "--board", "3x3")
    expect(page.locator("#headline")).to_have_text("Sente wins in 11 plies")
    expect(page.locator(".square")).to_have_count(9)
    click(page, "C", "a2")
    expect_position(page, "G/gle/C--/ELG/c")
