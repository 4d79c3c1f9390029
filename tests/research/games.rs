//! 3x3 tables under changed rules, and their reachable positions by a plain search.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use dobutsu_solver::encoding::Encoding;
use dobutsu_solver::{Board, Position, Rules, Side, Solver, Table};

/// Its lions only advance or go sideways, so its table stores lion pairs that the normal one does not.
pub const FORWARD_LIONS: &str = "lion=fW+sW,giraffe=W+fF,no-drops,no-move-draws";
/// Its table stores the lion pairs in which a normal game has ended.
pub const NO_TRY: &str = "no-try,no-far-drop";
/// Only the lions move, and no win takes more than a ply.
pub const LIONS_ALONE: &str = "10000,no-drops,no-move-draws";
/// Nothing moves, so nothing is won.
pub const FROZEN: &str = "00000,no-drops,no-move-draws";

/// The directory of a table with its reachable set, solved once for all tests.
pub fn dir(spec: &str) -> PathBuf {
    static SOLVED: LazyLock<Mutex<HashSet<Rules>>> = LazyLock::new(Mutex::default);
    let rules: Rules = spec.parse().unwrap();
    let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("research").join(rules.to_string());
    let mut solved = SOLVED.lock().unwrap();
    if solved.insert(rules) {
        let _ = fs::remove_dir_all(&dir);
        let solver = Solver::new(&dir).board("3x3".parse().unwrap()).rules(rules).memory(64 << 20);
        solver.run(|_| {}).unwrap();
        solver.find_reachable(|_| {}).unwrap();
    }
    dir
}

pub fn table(spec: &str) -> Table {
    Table::open(dir(spec)).unwrap()
}

/// The one position that stands for a position, its flip and their mirror images.
pub fn canonical(position: Position) -> Position {
    let position = if position.turn() == Side::Sente { position } else { position.turned() };
    let images = [position, position.mirrored()].into_iter();
    images.min_by_key(|image| Encoding::Dense.encode(image).unwrap()).unwrap()
}

/// Whether play stops here, by Tanaka's definition.
pub fn is_terminal(rules: Rules, position: &Position) -> bool {
    let lion = position.lion(position.turn().opponent()).unwrap();
    rules.ending(position).is_some() || rules.attacks(position, position.turn(), lion)
}

pub fn reachable(table: &Table) -> HashSet<Position> {
    reachable_until(table.board(), table.rules(), |position| is_terminal(table.rules(), position))
}

pub fn reachable_until(
    board: Board,
    rules: Rules,
    stops: impl Fn(&Position) -> bool,
) -> HashSet<Position> {
    let start = canonical(Position::start(board));
    let (mut found, mut open) = (HashSet::from([start]), vec![start]);
    while let Some(position) = open.pop() {
        if !stops(&position) {
            let after = |mv| canonical(rules.play(&position, mv).unwrap());
            open.extend(rules.moves(&position).into_iter().map(after).filter(|&p| found.insert(p)));
        }
    }
    found
}
