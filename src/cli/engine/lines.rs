//! The engine's analysis: the best moves of a game's last position, each with its continuation.

use dobutsu_solver::{Move, Position, RatedMove, Result, Table};

use dobutsu_solver::game::Judge;

/// Look-ups to spend on finding a way round repetitions.
const SEARCH_PROBES: usize = 400;

/// The occurrence that the engine takes for a draw. Avoiding it also avoids a fourth.
const DRAWS_AT: u32 = 3;

/// Up to `count` lines, best first, none of them empty. `only` limits the first move, if it has any.
pub fn best(
    table: &Table,
    history: &[Position],
    only: &[Move],
    count: usize,
) -> Result<Vec<Vec<RatedMove>>> {
    let Some(position) = history.last() else { return Ok(Vec::new()) };
    let mut judge = Judge::new(table, DRAWS_AT);
    for position in history {
        judge.visit(position)?;
    }
    let moves = judge.rate(position, SEARCH_PROBES)?.into_iter();
    let wanted = moves.filter(|rated| only.is_empty() || only.contains(&rated.mv));
    wanted.take(count).map(|first| continuation(table, judge.clone(), first)).collect()
}

fn continuation(table: &Table, mut judge: Judge, first: RatedMove) -> Result<Vec<RatedMove>> {
    let mut line = vec![first];
    let mut last = first;
    while !judge.visit(&last.after)? {
        // With no repetition in the way, the table's own line is right, and quicker to get.
        if judge.is_clear(&last) && table.value(&last.after)?.for_previous_mover() == last.value {
            for rated in table.line(&last.after)?.moves {
                line.push(rated);
                if judge.visit(&rated.after)? {
                    break;
                }
            }
            break;
        }
        match judge.rate(&last.after, 0)?.first() {
            // Further on, this quicker look may disagree with the score, and must not be shown.
            Some(&next) if next.value.for_previous_mover() == last.value => last = next,
            _ => break,
        }
        line.push(last);
    }
    Ok(line)
}
