//! The report of the tsume by length.

use std::io::{self, Write};

use dobutsu_solver::study::{TsumeCounts, TsumeExample};

use super::describe::Describe;
use crate::cli::common::output::grouped;

impl Describe for TsumeCounts {
    fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        let Some(longest) = self.counts.last() else {
            return writeln!(out, "No reachable position has a tsume.");
        };
        writeln!(out, "Length{:>14}  Confirmed by a plain search", "Positions")?;
        for count in &self.counts {
            let (positions, checked) = (grouped(count.positions), count.examples.len());
            writeln!(out, "{:>6}{positions:>14}  {checked}", count.length)?;
        }
        writeln!(out, "   All{:>14}", grouped(self.positions))?;
        if !longest.examples.is_empty() {
            let (some, all) = (longest.examples.len(), grouped(longest.positions));
            writeln!(out, "\n{some} of the {all} longest, with a solution:")?;
        }
        longest.examples.iter().try_for_each(|TsumeExample { position, solution, .. }| {
            let moves: Vec<String> = solution.iter().map(ToString::to_string).collect();
            writeln!(out, "  {position}  {}", moves.join(" "))
        })
    }
}
