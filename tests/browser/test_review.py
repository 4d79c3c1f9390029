"""Pasting positions and records."""

from harness import RECORDS, START, answer, click, expect_position, paste, press
from playwright.sync_api import expect


def test_a_position_in_another_notation_opens(visit, site):
    page = visit(site)
    paste(page, "k2/1R1/2p/BKR b BP 11")
    expect_position(page, "S/l--/-G-/--c/ELG/CE")


def test_ambiguous_text_is_refused_until_a_notation_is_chosen(visit, site):
    page = visit(site)
    paste(page, "gle/1c1/1C1/ELG b")
    expect(page.locator("#paste-error")).to_contain_text("Gote")
    page.get_by_label("Notation", exact=True).select_option("fairy-fen")
    press(page, "Open")
    expect_position(page, "G" + START[1:])

    press(page, "Paste")
    page.locator("#paste-text").fill("b2b3 a4a3")
    page.get_by_label("Notation", exact=True).select_option("fairy-fen")
    press(page, "Open")
    expect(page.locator("#plies .move-text")).to_have_text(["Cb3xb2", "Ga1-a2"])
    expect_position(page, "S/-le/gC-/---/ELG/C")


def test_a_record_shows_its_mistakes_and_can_be_left_and_rejoined(visit, site, table):
    record = RECORDS / "lishogi-try.kif"
    review = answer(table, "review", record)
    page = visit(site)
    paste(page, record.read_text(encoding="utf-8"))
    expect(page.locator("#plies li")).to_have_count(41)
    marks = [move["mark"] for move in review["moves"] if move["mark"]]
    expect(page.locator("#plies .tag")).to_have_text(marks)
    expect(page.locator("#review-summary")).to_contain_text(review["decided"]["text"])
    expect_position(page, review["moves"][review["decided"]["ply"] - 1]["position"])

    press(page, "Go to the start")
    expect_position(page, START)
    page.locator(f'#moves button:not([data-move="{review["moves"][0]["move"]}"])').first.click()
    expect(page.locator("#plies li")).to_have_count(1)
    press(page, "Back to the record")
    press(page, "Go to the end")
    expect_position(page, "G/leL/-c-/--G/g--/cE")
    expect(page.locator("#headline")).to_have_text("Sente has won")


def test_a_shift_jis_file_loads(visit, site):
    page = visit(site)
    press(page, "Paste")
    with page.expect_file_chooser() as chooser:
        press(page, "Choose a file…")
    chooser.value.set_files(RECORDS / "lishogi-repetition-sjis.kif")
    expect(page.locator("#plies li")).to_have_count(25)
    press(page, "Go to the end")
    expect(page.locator("#headline")).to_have_text("Drawn by repetition")


def test_an_oversized_file_is_refused_with_the_limit(visit, site):
    page = visit(site)
    expect_position(page, START)
    file = {"name": "big.kif", "mimeType": "text/plain", "buffer": b"*\n" * 2_000_000}
    page.locator("#paste-file").set_input_files(file)
    expect(page.locator("#paste-error")).to_contain_text("limit of 1.0 MiB")


def test_the_moves_played_on_the_board_can_be_reviewed(visit, site):
    page = visit(site)
    click(page, "b3", "b2")
    expect_position(page, "G/gle/-C-/---/ELG/C")
    click(page, "a1", "a2")
    press(page, "Review")
    expect(page.locator("#plies .tag")).to_have_text(["blunder"])


def test_a_records_text_stays_text(visit, site):
    markup = "<img src=x onerror=alert(1)><b>bold</b>"
    page = visit(site)
    paste(page, f'[White "{markup}"]\n[Variant "Dobutsu"]\n\n1. Cxb3 *')
    expect(page.locator("#review-summary")).to_contain_text(markup)
    paste(page, "2c2b <b>bold</b>")
    expect(page.locator("#paste-error")).to_contain_text("<b>")
    expect(page.locator('b, img[src="x"]')).to_have_count(0)
