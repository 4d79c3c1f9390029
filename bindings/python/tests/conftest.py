"""Tables for the tests of the installed wheel, each solved once."""

import json
import subprocess
import sysconfig
from pathlib import Path

import pytest

from dobutsu_solver import solve

PROGRAM = Path(sysconfig.get_path("scripts")) / "dobutsu"
DATA = Path(__file__).parents[3] / "tests/data"


@pytest.fixture(scope="session")
def small(tmp_path_factory):
    return solve(tmp_path_factory.mktemp("3x3"), board="3x3")


@pytest.fixture(scope="session")
def standard(tmp_path_factory):
    return solve(tmp_path_factory.mktemp("4x3"), memory="256MiB")


def command(table, *words):
    """What the installed command prints as JSON, a value for each line."""
    line = [PROGRAM, *map(str, words), "--json", "--dir", table.dir]
    output = subprocess.run(line, check=True, capture_output=True, text=True).stdout
    return [json.loads(row) for row in output.splitlines()]
