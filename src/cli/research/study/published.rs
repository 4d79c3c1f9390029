//! Reports of the studies that repeat Tanaka's.

use std::io::{self, Write};

use dobutsu_solver::study::{Branching, BranchingReport, ChickDrops, Example, Longest, Zugzwang};

use super::describe::{Describe, list};
use crate::cli::common::output::grouped;

fn row(out: &mut dyn Write, name: &str, count: u64, remark: &str) -> io::Result<()> {
    writeln!(out, "{}", format!("{name:<14}{:>14}  {remark}", grouped(count)).trim_end())
}

fn list_some(out: &mut dyn Write, examples: &[Example], all: u64) -> io::Result<()> {
    list(out, &format!("{} of the {}", grouped(examples.len() as u64), grouped(all)), examples)
}

impl Describe for Zugzwang {
    fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        row(out, "Zugzwangs", self.positions, "reachable and lost, whichever side is to move")?;
        row(out, "  symmetric", self.symmetric, "passing gives the same position")?;
        row(out, "  pairs", self.pairs, "of the others")?;
        list_some(out, &self.examples, self.positions)
    }
}

impl Describe for ChickDrops {
    fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        let definition = "only a chick drop on the far rank keeps the result";
        row(out, "Positions", self.positions, definition)?;
        row(out, "  won", self.won, "")?;
        row(out, "  drawn", self.drawn, "")?;
        row(out, "  one move", self.with_one_right_move, "just one such drop is right")?;
        list_some(out, &self.examples, self.positions)
    }
}

impl Describe for Longest {
    fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.positions == 0 {
            return writeln!(out, "No reachable position is won.");
        }
        row(out, "Longest win", self.plies.into(), if self.plies == 1 { "ply" } else { "plies" })?;
        row(out, "Positions", self.positions, "reachable, mirror images merged")?;
        list_some(out, &self.examples, self.positions)
    }
}

fn mean(moves: u64, positions: u64) -> f64 {
    moves as f64 / positions.max(1) as f64
}

impl Describe for BranchingReport {
    fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        let Branching { positions, moves, counts, examples, .. } = &self.study;
        writeln!(out, "{:<14}{:>14}  {:>14}  {:>6}", "", "Positions", "Moves", "Mean")?;
        for (name, positions, moves) in [
            ("Non-terminal", positions.total(), moves.total()),
            ("  won", positions.won, moves.won),
            ("  drawn", positions.drawn, moves.drawn),
            ("  lost", positions.lost, moves.lost),
        ] {
            let rest = format!("{:>14}  {:6.3}", grouped(moves), mean(moves, positions));
            row(out, name, positions, &rest)?;
        }
        let (max, with_max) = (self.max, grouped(self.positions_with_max));
        writeln!(out, "At most {max} moves, in {with_max} positions.\n")?;
        writeln!(out, "Moves{:>14}{:>14}{:>14}{:>14}", "Positions", "Won", "Drawn", "Lost")?;
        for count in counts {
            let tally = count.positions;
            let [all, won, drawn, lost] =
                [tally.total(), tally.won, tally.drawn, tally.lost].map(grouped);
            writeln!(out, "{:>5}{all:>14}{won:>14}{drawn:>14}{lost:>14}", count.moves)?;
        }
        let heading = format!("{} of the {with_max} with {max} moves", examples.len());
        list(out, &heading, examples)
    }
}
