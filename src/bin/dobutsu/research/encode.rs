//! `dobutsu encode`.

use dobutsu_solver::encoding::{Encoding, chunk_of};
use dobutsu_solver::{Position, Side};
use serde_json::json;

use crate::common::Context;
use crate::common::exit::BadInput;
use crate::common::output::{print, print_json};

const NO_CHUNK: &str = "the lions touch or one is on its far rank, so the rules decide it";

#[derive(clap::Args)]
pub struct Args {
    /// A position such as S/gle/-c-/-C-/ELG/-
    #[arg(allow_hyphen_values = true)]
    position: String,
}

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let position: Position = self.position.parse()?;
        let board = position.board();
        if let Some(chosen) = context.board.filter(|&chosen| chosen != board) {
            let conflict =
                format!("the position is on the {board} board, but --board says {chosen}");
            return Err(BadInput(conflict).into());
        }
        let encoded = if position.turn() == Side::Sente { position } else { position.turned() };
        let dense = Encoding::Dense.encode(&encoded)?;
        let naive = Encoding::Naive.encode(&encoded).map_err(|reason| reason.to_string());
        let chunk = chunk_of(&encoded);
        if context.json {
            return print_json(&json!({
                "position": position,
                "board": board,
                "encoded_as": encoded,
                "naive": naive.as_ref().ok(),
                "why_no_naive": naive.as_ref().err(),
                "dense": dense,
                "chunk": chunk,
            }));
        }
        print(|out| {
            writeln!(out, "Position  {position}")?;
            if encoded != position {
                writeln!(out, "Turned    {encoded}, since codes have Sente to move")?;
            }
            match naive {
                Ok(code) => writeln!(out, "Naive     {code}")?,
                Err(reason) => writeln!(out, "Naive     none: {reason}")?,
            }
            writeln!(out, "Dense     {dense}")?;
            writeln!(out, "Chunk     {}", chunk.unwrap_or_else(|| format!("none: {NO_CHUNK}")))
        })
    }
}
