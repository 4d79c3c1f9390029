import _thread
import signal
import threading

import pytest
from conftest import command

from dobutsu_solver import BusyError, InputError, NoTableError, Table, solve


def test_ctrl_c_stops_a_solve_that_has_released_the_gil(tmp_path):
    """A notebook interrupts the main thread like this. The other thread runs only without the GIL."""
    ended = threading.Event()

    def interrupt():
        while not any(tmp_path.glob("work/*")) and not ended.wait(0.01):
            pass
        if not ended.is_set():
            _thread.interrupt_main()

    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            solve(tmp_path, memory="64MiB")
    finally:
        ended.set()
        signal.signal(signal.SIGINT, inherited)
    with pytest.raises(NoTableError, match="unfinished"):
        Table(tmp_path)


def test_an_exception_from_progress_stops_a_solve_and_it_resumes(tmp_path, small, capsys):
    def stop(progress):
        assert threading.current_thread() is threading.main_thread()
        assert 0 <= progress.share_done <= 1
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        solve(tmp_path, board="3x3", memory=32 << 20, disk="1GB", progress=stop, threads=1)
    table = solve(tmp_path, progress=True)
    assert command(table, "verify")[0]["digest"] == command(small, "verify")[0]["digest"]
    assert "ply" in capsys.readouterr().err


def test_a_second_solve_finds_the_directory_busy(tmp_path):
    with pytest.raises(BusyError):
        solve(tmp_path, memory="64MiB", progress=lambda _: solve(tmp_path))


def test_the_default_directory_is_the_commands(small, monkeypatch):
    monkeypatch.setenv("DOBUTSU_DIR", str(small.dir))
    assert Table().dir == solve().dir == small.dir


def test_the_name_of_rules_keeps_the_start_that_a_directory_remembers(tmp_path):
    other = "S/gle/---/---/-L-/E-G/-"
    assert str(solve(tmp_path, rules="anpanman").start) == "S/gle/---/---/---/ELG/-"
    solve(tmp_path, start=other)
    assert str(Table(tmp_path, rules="anpanman").start) == other
    assert str(solve(tmp_path, rules="anpanman").start) == other


def test_the_normal_start_is_that_of_the_directorys_board(small):
    assert Table(small.dir, start="normal").start == small.start


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"memory": "256"}, "such as '256MiB'"),
        ({"memory": 2.5}, "whole number"),
        ({"memory": 256}, "the least that works"),
        ({"disk": "1MB"}, "the least that works"),
        ({"disk": -1}, "negative"),
        ({"threads": 0}, "one thread"),
        ({"board": "2x3"}, "not a board"),
        ({"board": "3x3", "start": "handicap"}, "on the 4x3 board"),
    ],
)
def test_bad_arguments_are_refused(tmp_path, arguments, cause):
    with pytest.raises(InputError, match=cause):
        solve(tmp_path, **arguments)
