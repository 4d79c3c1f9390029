//! The report of `dobutsu study pieces`.

use std::io::{self, Write};

use dobutsu_solver::study::{Balance, Example, Material, Pieces, Tally};
use serde::Serialize;
use serde_json::{Map, Value as Json};

use super::{Report, list};
use crate::cli::common::output::grouped;

/// What a side owns, as giraffes, elephants and chicks, after each trade from the start's one each.
const TRADES: [(&str, [u8; 3]); 8] = [
    ("wins a chick", [1, 1, 2]),
    ("wins an elephant", [1, 2, 1]),
    ("wins a giraffe", [2, 1, 1]),
    ("wins an elephant and a chick", [1, 2, 2]),
    ("elephant for chick", [1, 2, 0]),
    ("giraffe for chick", [2, 1, 0]),
    ("giraffe for elephant", [2, 0, 1]),
    ("giraffe for elephant and chick", [2, 0, 0]),
];

#[derive(Serialize)]
struct Scored {
    score: Option<f64>,
    #[serde(flatten)]
    balance: Balance,
}

#[derive(Serialize)]
struct Trade {
    name: &'static str,
    all: Scored,
    quiet: Scored,
    quiet_without_hens: Scored,
}

#[derive(Serialize)]
pub struct Worth {
    mobility: Map<String, Json>,
    positions: Tally,
    trades: Vec<Trade>,
    material: Vec<Material>,
    examples: Vec<Example>,
}

impl Worth {
    pub fn new(study: Pieces) -> Worth {
        let trade = |(name, owned)| {
            let scored = |select: fn(&Material) -> Tally| {
                let balance = study.balance(owned, select);
                Scored { score: balance.score(), balance }
            };
            Trade {
                name,
                all: scored(|row| row.all),
                quiet: scored(|row| row.quiet),
                quiet_without_hens: scored(|row| match row.mover.hens + row.opponent.hens {
                    0 => row.quiet,
                    _ => Tally::default(),
                }),
            }
        };
        let mobility = study.mobility.iter().map(|&(kind, sum)| (kind.to_string(), sum.into()));
        Worth {
            mobility: mobility.collect(),
            positions: study.material.iter().map(|row| row.all).sum(),
            trades: TRADES.map(trade).into(),
            material: study.material,
            examples: study.examples,
        }
    }

    /// A row for each division of the pieces, with hens counted as chicks.
    fn describe_material(&self, out: &mut dyn Write) -> io::Result<()> {
        let all = grouped(self.positions.total());
        writeln!(out, "The mover's results in the {all} reachable positions that the rules alone")?;
        writeln!(out, "do not decide, by the mover's giraffes, elephants, and chicks or hens:")?;
        writeln!(out, "  G E C{:>14}{:>14}{:>14}{:>8}", "Won", "Drawn", "Lost", "Score")?;
        for owned in (0..27).map(|number| [number / 9, number / 3 % 3, number % 3]) {
            let rows = self.material.iter().filter(|row| row.mover.unpromoted() == owned);
            let tally: Tally = rows.map(|row| row.all).sum();
            let [won, drawn, lost] = [tally.won, tally.drawn, tally.lost].map(grouped);
            let ([g, e, c], score) = (owned, percent(tally.score()));
            writeln!(out, "  {g} {e} {c}{won:>14}{drawn:>14}{lost:>14}{score:>8}")?;
        }
        Ok(())
    }

    fn describe_trades(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "A side's score after a trade from even material, as the mean of having the"
        )?;
        writeln!(out, "move and not. Even is 50%. In a quiet position no piece attacks another.")?;
        writeln!(out, "  {:<32}{:>7}{:>8}{:>16}", "", "All", "Quiet", "Quiet, no hens")?;
        self.trades.iter().try_for_each(|trade| {
            let [all, quiet, no_hens] =
                [&trade.all, &trade.quiet, &trade.quiet_without_hens].map(|s| percent(s.score));
            writeln!(out, "  {:<32}{all:>7}{quiet:>8}{no_hens:>16}", trade.name)
        })
    }
}

fn percent(score: Option<f64>) -> String {
    score.map_or("-".into(), |score| format!("{:.1}%", 100.0 * score))
}

impl Report for Worth {
    fn describe(&self, out: &mut dyn Write) -> io::Result<()> {
        let sums: Vec<String> =
            self.mobility.iter().map(|(kind, sum)| format!("{kind} {sum}")).collect();
        writeln!(out, "Moves summed over an empty board: {}\n", sums.join(", "))?;
        self.describe_material(out)?;
        writeln!(out)?;
        self.describe_trades(out)?;
        list(out, "Quiet positions with a giraffe for an elephant and a chick", &self.examples)
    }
}
