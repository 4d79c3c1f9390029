#!/usr/bin/env python3
"""Measures a site's downloads, and the time to its first values on a throttled connection.

The host here does the throttling, since the browser's own does not reach a worker.
"""

import argparse
import gzip
import json
import shutil
import statistics
import threading
import time
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

# Lighthouse's slow 4G.
BYTES_A_SECOND = 1_600_000 / 8
LATENCY = 0.15
PACKET = 4096


@cache
def compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


class Link:
    """One line that all connections share."""

    def __init__(self) -> None:
        self.is_throttled = False
        self.table_bytes = 0
        self.lock = threading.Lock()
        self.free_at = 0.0

    def wait_for(self, length: int) -> None:
        if self.is_throttled:
            with self.lock:
                self.free_at = done = max(self.free_at, time.monotonic()) + length / BYTES_A_SECOND
            time.sleep(max(0.0, done - time.monotonic()))


LINK = Link()


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        path = Path(self.translate_path(self.path))
        is_shard = path.suffix == ".bin"
        body = path.read_bytes() if is_shard else compressed(path)
        with LINK.lock:
            LINK.table_bytes += len(body) * is_shard
        time.sleep(LATENCY * LINK.is_throttled)
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Length", str(len(body)))
        if not is_shard:
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        for start in range(0, len(body), PACKET):
            packet = body[start : start + PACKET]
            LINK.wait_for(len(packet))
            self.wfile.write(packet)

    def log_message(self, format: str, *args: object) -> None:
        pass


def seconds_to_values(browser: Browser, url: str) -> float:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(url, wait_until="commit")
        shown = page.wait_for_function(
            "() => document.querySelector('#moves .value') && performance.now()"
        )
        return float(shown.json_value()) / 1000


def table_downloads(browser: Browser, url: str) -> tuple[int, int, int]:
    """The bytes for the first values, those for a game of best moves, and its plies."""
    with browser.new_context(locale="en") as context:
        page = context.new_page()
        page.goto(url)
        page.wait_for_selector("#moves .value")
        first, plies = LINK.table_bytes, 0
        while page.locator("#moves button").count():
            page.locator("#moves button").first.press("Enter")
            page.wait_for_selector("#analysis:not([aria-busy])")
            plies += 1
        return first, LINK.table_bytes, plies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path, help="a folder that `dobutsu site` wrote")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    site: Path = arguments.site.resolve()

    sizes = [path.stat().st_size for path in site.rglob("*") if path.is_file()]
    page = json.loads((site / "files.json").read_text())["page"]
    print(f"site: {len(sizes):,} files, {sum(sizes):,} bytes")
    print(f"page and module, gzipped: {sum(len(compressed(site / it)) for it in page):,} bytes")

    ThreadingHTTPServer.request_queue_size = 64
    host = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=str(site)))
    threading.Thread(target=host.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{host.server_port}/index.html"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        first, game, plies = table_downloads(browser, url)
        print(f"table for the first values: {first:,} bytes")
        print(f"table for a perfect game of {plies} plies: {game:,} bytes")
        LINK.is_throttled = True
        times = [seconds_to_values(browser, url) for _ in range(arguments.runs)]
        spread = f"{min(times):.1f} to {max(times):.1f}"
        print(f"first values, throttled: {statistics.median(times):.1f} s ({spread})")


if __name__ == "__main__":
    main()
