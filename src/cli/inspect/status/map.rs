//! The map of the lions' squares: a small board for each square of the waiting lion, on which each
//! square of the mover's lion is shaded by the share of its positions that is decided.

use std::collections::{BTreeSet, HashMap};

use dobutsu_solver::{Square, Status};

/// The percentages at which the shade darkens. The first ply alone decides most positions.
const STEPS: [u64; 3] = [75, 90, 98];
const SHADES: [char; 4] = ['░', '▒', '▓', '█'];

const COLUMNS: usize = 80;
const GAP: &str = "  ";

pub fn lines(status: &Status) -> Vec<String> {
    let shades = shades(status);
    // File c is left out: it is the mirror image of file a.
    let waiters: BTreeSet<Square> =
        shades.keys().map(|&[_, waiter]| waiter).filter(|waiter| waiter.file() < 2).collect();
    let square_width = if waiters.len() * (6 + GAP.len()) < COLUMNS { 2 } else { 1 };
    let row = |label: &str, part: &dyn Fn(Square) -> String| {
        let parts = waiters.iter().map(|&waiter| format!("{:1$}", part(waiter), 3 * square_width));
        format!("{label:1} {}", parts.collect::<Vec<_>>().join(GAP)).trim_end().to_owned()
    };
    let draw = |mover: Square, waiter: Square| match shades.get(&[mover, waiter]) {
        Some(shade) => shade.to_string().repeat(square_width),
        None => format!("{:square_width$}", if mover == waiter { 'l' } else { '.' }),
    };

    let mut lines = vec![
        "A board for each square of the waiting lion (l), shaded by the mover's lion:".to_owned(),
        row("", &|waiter| waiter.to_string()),
    ];
    for rank in 0..status.board.ranks() {
        let movers = || status.board.squares().filter(|square| square.rank() == rank);
        let part = |waiter| movers().map(|mover| draw(mover, waiter)).collect();
        lines.push(row(&(rank + 1).to_string(), &part));
    }
    let steps =
        std::iter::zip(&SHADES[1..], STEPS).map(|(shade, step)| format!("  {shade} {step}%"));
    let steps: String = steps.collect();
    lines.push(format!("Decided from {} 0%{steps}   . by the rules alone", SHADES[0]));
    lines
}

fn shades(status: &Status) -> HashMap<[Square; 2], char> {
    let mut shades = HashMap::new();
    for chunks in status.chunks.chunk_by(|one, next| one.lions == next.lions) {
        let positions: u64 = chunks.iter().map(|chunk| chunk.positions).sum();
        let decided: u64 = chunks.iter().map(|chunk| chunk.won + chunk.lost).sum();
        let shade = SHADES[STEPS.partition_point(|step| step * positions <= 100 * decided)];
        shades.extend(chunks[0].lion_squares().map(|at| (at, shade)));
    }
    shades
}
