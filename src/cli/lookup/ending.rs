//! Says how play has ended.

use dobutsu_solver::{Ending, LineEnd, Position, Rules, Value};

pub fn words(rules: Rules, last: &Position, end: LineEnd) -> String {
    match end {
        LineEnd::Won(Ending::Capture(side)) => format!("{side} wins by capturing the lion."),
        LineEnd::Won(Ending::Try(side)) => format!("{side} wins by a try."),
        LineEnd::NoMove if rules.value_without_a_move() == Value::Draw => {
            format!("{} has no move: a draw.", last.turn())
        }
        LineEnd::NoMove => format!("{} has no move, and loses.", last.turn()),
        LineEnd::Repetition => "The position repeats: a draw.".into(),
    }
}
