//! The ways in which a piece can step.

use super::{MAX_SQUARES, Side, Square};

/// A set of directions, as the piece's owner sees them. Each includes its mirror image, so mirrored
/// positions have the same value under any rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Steps(u8);

impl Steps {
    pub const NONE: Steps = Steps(0);
    pub const FORWARD: Steps = Steps(1);
    pub const DIAGONALLY_FORWARD: Steps = Steps(2);
    pub const SIDEWAYS: Steps = Steps(4);
    pub const DIAGONALLY_BACK: Steps = Steps(8);
    pub const BACK: Steps = Steps(16);
    pub const STRAIGHT: Steps = Steps::FORWARD.with(Steps::SIDEWAYS).with(Steps::BACK);
    pub const DIAGONAL: Steps = Steps::DIAGONALLY_FORWARD.with(Steps::DIAGONALLY_BACK);
    pub const ALL: Steps = Steps::STRAIGHT.with(Steps::DIAGONAL);

    /// How many sets there are, which makes each one digit of a rule code.
    pub const COUNT: u32 = 32;

    pub const fn with(self, other: Steps) -> Steps {
        Steps(self.0 | other.0)
    }

    pub fn from_digit(digit: u32) -> Steps {
        Steps((digit % Steps::COUNT) as u8)
    }

    pub fn digit(self) -> u32 {
        self.0.into()
    }

    /// The squares one step away, on the largest board.
    #[inline(always)]
    pub fn targets(self, side: Side, from: Square) -> u32 {
        static TARGETS: [Targets; 2] = [targets_facing(-1), targets_facing(1)];
        TARGETS[side as usize][(self.digit() % Steps::COUNT) as usize][from.index()]
    }

    /// The direction of an offset, if it is one step.
    const fn of_offset(sideways: i8, forward: i8) -> Steps {
        match (sideways.abs(), forward) {
            (0, 1) => Steps::FORWARD,
            (1, 1) => Steps::DIAGONALLY_FORWARD,
            (1, 0) => Steps::SIDEWAYS,
            (1, -1) => Steps::DIAGONALLY_BACK,
            (0, -1) => Steps::BACK,
            _ => Steps::NONE,
        }
    }
}

/// By set of steps and square.
type Targets = [[u32; MAX_SQUARES]; Steps::COUNT as usize];

const fn targets_facing(ahead: i8) -> Targets {
    let mut table = [[0; MAX_SQUARES]; Steps::COUNT as usize];
    let mut pair = 0;
    while pair < MAX_SQUARES * MAX_SQUARES {
        let (from, to) = ((pair / MAX_SQUARES) as i8, (pair % MAX_SQUARES) as i8);
        let direction = Steps::of_offset(to % 3 - from % 3, (to / 3 - from / 3) * ahead);
        let mut steps = 0;
        while steps < table.len() {
            if steps as u8 & direction.0 != 0 {
                table[steps][from as usize] |= 1 << to;
            }
            steps += 1;
        }
        pair += 1;
    }
    table
}
