//! Encodings, exports and studies.

use std::ops::Range;

use dobutsu_solver::encoding::{Encoding, Export, Exported, chunk_of};
use dobutsu_solver::study::{
    Balance, Branching, ChickDrops, Example, Holding, Longest, Material, MoveCount, Pieces,
    Sampler, Step, Studies, Tally, Zugzwang, ladder,
};
use dobutsu_solver::{Board, Event, Kind, Move, Position, Reachable, Result, Solver, Value};

fn signatures<O: FnMut(Event) + Send, P: FnMut(f64) + Send, S: Fn(&Material) -> Tally>() {
    typed! {
        [Encoding::Naive, Encoding::Dense] => [Encoding; 2];
        Encoding::codes => fn(Encoding, Board) -> Result<u64>;
        Encoding::encode => fn(Encoding, &Position) -> Result<u64>;
        Encoding::decode => fn(Encoding, Board, u64) -> Result<Option<Position>>;
        Encoding::name => fn(Encoding) -> &'static str;
        chunk_of => fn(&Position) -> Option<String>;
        Export::next_bytes => fn(&mut Export) -> Result<Option<&[u8]>>;
        Export::exported => fn(&Export) -> Exported;
        Studies::reachable => fn(&Studies) -> &Reachable;
        Studies::branching => fn(&Studies, P) -> Result<Branching>;
        Studies::chick_drops => fn(&Studies, P) -> Result<ChickDrops>;
        Studies::longest => fn(&Studies, P) -> Result<Longest>;
        Studies::pieces => fn(&Studies, P) -> Result<Pieces>;
        Studies::zugzwang => fn(&Studies, P) -> Result<Zugzwang>;
        Sampler::draw => fn(&mut Sampler, u64) -> Result<Vec<Example>>;
        Holding::unpromoted => fn(Holding) -> [u8; 3];
        Balance::score => fn(Balance) -> Option<f64>;
        Pieces::balance => fn(&Pieces, [u8; 3], S) -> Balance;
        Tally::total => fn(Tally) -> u64;
        Tally::score => fn(Tally) -> Option<f64>;
        Tally { won: 0, drawn: 0, lost: 0 } => Tally;
        Export::new => fn(&Solver, Encoding, Range<u64>) -> Result<Export>;
        Studies::new => fn(&Solver, usize, O) -> Result<Studies>;
        Sampler::of_placements => fn(&Solver, u64) -> Result<Sampler>;
        Sampler::of_reachable => fn(&Solver, u64, O) -> Result<Sampler>;
        ladder => fn(&Solver, Board, Option<&Reachable>, P) -> Result<Vec<Step>>;
    }
}

fn public_fields() {
    fields! { Exported { codes: u64, invalid: u64, won: u64, lost: u64, drawn: u64 } }
    fields! { Tally { won: u64, drawn: u64, lost: u64 } }
    fields! { Example { position: Position, value: Value, best_moves: Vec<Move> } }
    fields! { MoveCount { moves: usize, positions: Tally } }
    fields! { Branching {
        positions: Tally, moves: Tally, counts: Vec<MoveCount>, examples: Vec<Example>,
    }}
    fields! { ChickDrops {
        positions: u64, won: u64, drawn: u64, with_one_right_move: u64, examples: Vec<Example>,
    }}
    fields! { Longest { plies: u16, positions: u64, examples: Vec<Example> } }
    fields! { Zugzwang { positions: u64, symmetric: u64, pairs: u64, examples: Vec<Example> } }
    fields! { Step { name: &'static str, count: u64, bytes: u64, removes: &'static str } }
    fields! { Holding { giraffes: u8, elephants: u8, chicks: u8, hens: u8 } }
    fields! { Material { mover: Holding, opponent: Holding, all: Tally, quiet: Tally } }
    fields! { Balance { to_move: Tally, waiting: Tally } }
    fields! { Pieces {
        mobility: Vec<(Kind, u32)>, material: Vec<Material>, examples: Vec<Example>,
    }}
}
