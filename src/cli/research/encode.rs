//! `dobutsu encode`.

use dobutsu_solver::Side;
use dobutsu_solver::encoding::{Encoding, chunk_of};
use serde_json::json;

use crate::cli::common::Context;
use crate::cli::common::argument::load_position;
use crate::cli::common::exit::BadInput;
use crate::cli::common::notation::NotationFlag;
use crate::cli::common::output::{print, print_json};

const NO_CHUNK: &str = "the lions touch or one is on its far rank, so the rules decide it";

#[derive(clap::Args)]
pub struct Args {
    /// A position in any notation, such as S/gle/-c-/-C-/ELG/-, or a file that holds one
    #[arg(allow_hyphen_values = true)]
    position: String,

    #[command(flatten)]
    flag: NotationFlag,
}

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let position = load_position(&self.position, self.flag.notation)?;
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
            let notation = self.flag.notation.unwrap_or_default();
            writeln!(out, "Position  {}", notation.position_line(&position))?;
            if encoded != position {
                let turned = notation.position_line(&encoded);
                writeln!(out, "Turned    {turned}, since codes have Sente to move")?;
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
