//! `dobutsu export`.

mod packed;
mod sample;

use std::path::PathBuf;

use clap::ArgGroup;

use self::packed::CodeRange;
use self::sample::{Format, Sample};
use super::encoding::Encoding;
use crate::cli::common::Context;
use crate::cli::common::exit::BadInput;
use crate::cli::common::resources::Resources;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("content").required(true).args(["encoding", "sample"]))]
pub struct Args {
    /// Write each code's result in two bits, four to a byte, lowest bits first: 0 invalid, 1 win,
    /// 2 loss, 3 draw
    #[arg(long)]
    encoding: Option<Encoding>,

    /// Only the codes from A up to but not including B; either may be left out
    #[arg(long, value_name = "A..B", conflicts_with = "sample", allow_hyphen_values = true)]
    range: Option<CodeRange>,

    /// Write this many uniformly drawn positions, with their values and best moves
    #[arg(long, value_name = "N")]
    sample: Option<u64>,

    /// The same seed gives the same sample
    #[arg(long, value_name = "S", default_value_t = 0, conflicts_with = "encoding")]
    seed: u64,

    /// Draw only positions that can arise from the start
    #[arg(long, conflicts_with = "encoding")]
    reachable: bool,

    /// The sample's format [default: by the file's extension, or jsonl with --json, or else csv]
    #[arg(long, conflicts_with = "encoding")]
    format: Option<Format>,

    /// The file to write, or `-` for standard output [default for a sample: -]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    resources: Resources,
}

impl Args {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        match (self.encoding, self.output) {
            (Some(encoding), Some(path)) => {
                let range = self.range.unwrap_or_default();
                packed::export(context, self.resources, encoding.numbering(), range, &path)
            }
            (Some(_), None) => {
                Err(BadInput("say where to write: -o FILE, or -o - for a pipe".into()).into())
            }
            (None, path) => {
                let path = path.unwrap_or_else(|| "-".into());
                let usual = if context.json { Format::Jsonl } else { Format::Csv };
                let format = self.format.or_else(|| Format::of(&path)).unwrap_or(usual);
                let (size, seed) = (self.sample.unwrap_or(0), self.seed);
                let sample = Sample { size, seed, reachable: self.reachable, format };
                sample.export(context, self.resources, &path)
            }
        }
    }
}
