"""A browser, solved tables and servers. See docs/web.md for how to run these tests."""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import pytest
from harness import PROGRAM, answer
from playwright.sync_api import expect, sync_playwright

# Generous, for a busy machine. A passing test does not wait.
TIMEOUT_MS = 30_000
QUIET_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@contextmanager
def serving(directory, *flags):
    command = [PROGRAM, "serve", "--port", "0", "--json", "--dir", directory, *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.kill()


@pytest.fixture(scope="session")
def browser():
    path = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if path is None:
        pytest.fail("there is no chromium on PATH; install it, or name a browser in CHROMIUM")
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET_FLAGS)


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    """The directory of a 4x3 table."""
    if "DOBUTSU_TEST_TABLE" in os.environ:
        yield os.environ["DOBUTSU_TEST_TABLE"]
        return
    directory = tmp_path_factory.mktemp("4x3")
    answer(directory, "solve")
    yield directory
    shutil.rmtree(directory)


@pytest.fixture(scope="session")
def site(table):
    with serving(table) as url:
        yield url


@pytest.fixture
def serve():
    """Starts a server on a directory, and gives its URL."""
    with ExitStack() as servers:
        yield lambda *arguments: servers.enter_context(serving(*arguments))


@pytest.fixture
def visit(browser):
    """Opens a URL. A script error, a policy violation or an outside request fails the test."""
    faults, contexts = [], []

    def watch_console(message):
        # The browser logs each refusal and each failed connection, and some tests ask for one.
        is_refusal = "status of 4" in message.text and any(
            route in message.location["url"] for route in ("/api/", "/page/")
        )
        is_outage = "ERR_CONNECTION_REFUSED" in message.text
        if message.type == "error" and not is_refusal and not is_outage:
            faults.append(message.text)

    def open_page(url, **options):
        origin = "/".join(url.split("/")[:3]) + "/"
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1280, "height": 800}} | options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", watch_console)
        page.on(
            "request",
            lambda sent: (
                sent.url.removeprefix("blob:").startswith(origin) or faults.append(sent.url)
            ),
        )
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
