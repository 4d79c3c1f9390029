//! The traits of each type, automatic ones included.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::iter::Sum;
use std::ops::Add;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;

use dobutsu_solver::encoding::{Encoding, Export, Exported};
use dobutsu_solver::study::{
    Balance, Branching, ChickDrops, Example, Holding, Longest, Material, MoveCount, Pieces,
    Sampler, Step, Studies, Tally, Zugzwang,
};
use dobutsu_solver::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

macro_rules! implement {
    ([$($bounds:tt)*] $($type:ty),* $(,)?) => {
        const _: () = {
            const fn holds<T: $($bounds)*>() {}
            $(holds::<$type>();)*
        };
    };
}

/// What every type of plain data has.
trait Plain: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}
impl<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static> Plain for T {}

implement!([Plain + Copy + Ord + Hash + Display] Board, Square, Move, Side, Kind, Value);
implement!([Plain + Copy + Eq + Hash] Piece, Position);
implement!([Plain + Copy + Eq] Ending, Kernel, Phase, RatedMove, LineEnd, Encoding);
implement!([Plain + Copy + Eq + Serialize]
    State, Count, Cure, Exported, MoveCount, Holding, Material, Balance, Tally);
implement!([Plain + Copy + PartialEq] Progress);
implement!([Plain + Eq] Probe, Line, Pieces);
implement!([Plain + Eq + Serialize]
    ChunkStatus, Stats, Verification, Damage, WrongValue,
    Branching, ChickDrops, Example, Step, Longest, Zugzwang);
implement!([Plain + PartialEq + Serialize] Plan, Status);
implement!([Plain] Solver, Summary, Verifier);
implement!([Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static] Event);

implement!([Display] Position, Kernel, Phase);
implement!([FromStr<Err = Error>] Board, Square, Move, Position, Kernel);
implement!([Serialize] Board, Position, Value, Phase);
implement!([DeserializeOwned] Phase);
implement!([Default] Exported, Tally);
implement!([Add<Output = Tally> + Sum] Tally);
implement!([std::error::Error] Error);
implement!([Send + Sync + Unpin + 'static] Error, Table, Reachable, Export, Studies, Sampler);
