//! Times look-ups of the positions on the standard input, one by one and as one batch.
//!
//! `scripts/benchmark_probe.sh` runs it.

use std::error::Error;
use std::time::Instant;

use dobutsu_solver::{Position, Table};

/// One by one is slow, so it gets only the first of them.
const SINGLES: usize = 50_000;

fn main() -> Result<(), Box<dyn Error>> {
    let table = Table::open(std::env::var_os("DOBUTSU_DIR").ok_or("set DOBUTSU_DIR")?)?;
    let parse = |line: std::io::Result<String>| Ok(line?.parse()?);
    let positions: Vec<Position> =
        std::io::stdin().lines().map(parse).collect::<Result<_, Box<dyn Error>>>()?;
    let rate = |count: usize, start: Instant| count as f64 / start.elapsed().as_secs_f64();
    for _ in 0..5 {
        let (start, mut lookup) = (Instant::now(), table.lookup());
        let singles = positions.iter().take(SINGLES).map(|position| lookup.value(position));
        let singles = singles.collect::<Result<Vec<_>, _>>()?;
        let (one_by_one, start) = (rate(singles.len(), start), Instant::now());
        let batch = table.lookup().values(&positions)?;
        println!("{one_by_one:.0} a second one by one, {:.0} in a batch", rate(batch.len(), start));
        assert!(batch.starts_with(&singles));
    }
    Ok(())
}
