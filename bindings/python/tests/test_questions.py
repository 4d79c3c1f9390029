"""The typed answers, against the JSON of the commands."""

import dataclasses

import pytest
from conftest import DATA, command

from dobutsu_solver import InputError, Position, Table, solve


def assert_same(answer, json):
    if dataclasses.is_dataclass(answer):
        for field in dataclasses.fields(answer):
            value = getattr(answer, field.name)
            assert field.name in json or (
                value is None and field.name in ("replies", "end", "split")
            )
            assert_same(value, json.get(field.name))
    elif isinstance(answer, list | tuple):
        for pair in zip(answer, json, strict=True):
            assert_same(*pair)
    elif isinstance(answer, dict):
        assert_same(list(answer.items()), list(json.items()))
    else:
        assert (str(answer) if isinstance(answer, Position) else answer) == json


def test_probe_and_line(standard):
    probe, line = standard.probe(), standard.line("rkb/1p1/1P1/BKR b - 1")
    assert (probe.result, probe.plies, len(probe.moves), len(line.moves)) == ("loss", 78, 4, 78)
    assert_same([probe], command(standard, "probe"))
    assert_same([line], command(standard, "line"))
    assert standard.probe(line.moves[-1].position).end == line.end


def test_review(standard, small):
    path = DATA / "records/lishogi-repetition-sjis.kif"
    review = standard.review(path)
    assert (review.result, len(review.moves)) == ("draw:repetition", 25)
    assert_same([review], command(standard, "review", path))
    for game in [str(path), path.read_bytes(), path.read_text("shift_jis")]:
        assert standard.review(game) == review
    moves = [move.move for move in review.moves]
    assert standard.review(moves).totals == review.totals
    assert (
        standard.review(moves[1:5], start=review.moves[0].position).final
        == review.moves[4].position
    )
    assert small.review(["b3b2", "c1b2"]).moves[0].mark == "blunder"
    with pytest.raises(FileNotFoundError):
        standard.review("missing.kif")
    with pytest.raises(InputError, match="b2b4"):
        standard.review("b3b2 b2b4")


def test_count_and_find(small):
    stats = command(small, "stats")[0]
    assert small.count(result=["loss", "draw"]) == stats["lost"] + stats["drawn"]
    filters = {"result": "win", "min_plies": 3, "max_plies": 9, "winning_moves": 1}
    filters |= {"hand": "C*", "on_board": "g*", "pattern": "*/-??/*"}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in filters.items()]
    for choice in [{"limit": 3000}, {"sample": 50, "seed": 4}]:
        found = list(small.find(**choice, **filters))
        more = [f"--{name}={value}" for name, value in choice.items()]
        assert len(found) in (3000, 50)
        assert_same(found, command(small, "find", *more, *flags))
    zugzwangs = command(small, "study", "zugzwang")[0]["positions"]
    assert sum(1 for _ in small.find(zugzwang=True, reachable=True)) == zugzwangs


def test_find_streams(standard):
    matches = standard.find()
    assert len({next(matches).position for _ in range(5000)}) == 5000


def test_sample(small):
    train = small.sample(500, seed=2, split="train", test_share=0.5, min_plies=15)
    flags = "--sample 500 --seed 2 --split train --test-share 0.5 --min-plies 15 --moves"
    assert_same(train, command(small, "export", *flags.split()))
    test = small.sample(10**9, seed=3, split="test", test_share=0.5, min_plies=15, moves=False)
    assert len(train) == 500 and 0.4 < len(test) / small.count(min_plies=15) < 0.6
    held_out = {row.position for row in test}
    assert len(held_out) == len(test) and test[0].moves is None
    assert not any({row.position, row.position.mirrored()} & held_out for row in train)


def test_answers_carry_the_tables_rules(tmp_path):
    table = solve(tmp_path, board="3x3", rules="no-drops")
    for answer in [table.probe().moves[0], next(table.find()), table.sample(1)[0]]:
        assert answer.position.rules == "no-drops"
    assert sorted(move.move for move in table.probe().moves) == sorted(table.start.legal_moves())


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda table: table.find(pattern="*/*"), InputError, "3 ranks"),
        (lambda table: table.find(result="tie"), InputError, "not a result"),
        (lambda table: table.find(limit=-1), InputError, "limit"),
        (lambda table: table.count(min_plies=-1), InputError, "min_plies"),
        (lambda table: table.count(plies=3), TypeError, "min_plies"),
        (lambda table: table.sample(-1), InputError, "negative"),
        (lambda table: table.sample(1, split="dev"), InputError, "train or test"),
        (lambda table: Table(table.dir, memory="1MiB").count(), InputError, "the least that works"),
        (lambda table: table.probe(Position.start()), InputError, "not 4x3"),
    ],
)
def test_bad_arguments_fail_at_the_call(small, call, error, cause):
    with pytest.raises(error, match=cause):
        call(small)
