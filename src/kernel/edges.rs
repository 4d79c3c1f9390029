//! Which blocks are one move away from a block.

use arrayvec::ArrayVec;

use super::transitions::{Actor, Heading, Shape};
use crate::index::{Layer, Lions, MAX_PIECES, Sets, Symmetry};
use crate::rules::{Board, Kind, Piece, Side, Square, squares_in};

/// More than the layers one move away: three sizes for each of the lion's nine squares.
pub(super) const SOURCE_LIMIT: usize = 32;

/// Arrays indexed by a square have this length, so need no bounds check.
const SQUARE_LIMIT: usize = 32;

/// More than a block's steps (6 pieces and a lion, 8 ways) and drops together.
pub(super) const EDGE_LIMIT: usize = 128;

/// A stored layer that a sweep reads, and the symmetry that shows it from the mover's side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Source {
    pub layer: Layer,
    pub symmetry: Symmetry,
    /// Its place in [`Views`](super::Views).
    pub slot: usize,
}

/// All moves of one shape between the block in work and a block of a source.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub block: u32,
    pub shape: u16,
    pub slot: u8,
}

/// A block's edges: those without a capture, then those with one.
pub(super) struct Edges {
    lists: [[Edge; EDGE_LIMIT]; 2],
    lengths: [usize; 2],
}

impl Edges {
    #[inline(always)]
    pub fn new() -> Edges {
        Edges { lists: [[Edge::default(); EDGE_LIMIT]; 2], lengths: [0; 2] }
    }

    #[inline(always)]
    pub fn quiet(&self) -> &[Edge] {
        &self.lists[0][..self.lengths[0]]
    }

    #[inline(always)]
    pub fn captures(&self) -> &[Edge] {
        &self.lists[1][..self.lengths[1]]
    }
}

/// One square of the mover's lion in the neighbouring positions.
struct Frame {
    lion: Square,
    /// The slot of the source with one piece fewer; the same number and one more follow it.
    slot: usize,
    /// By square, its bit in the sets of the stored layers.
    bits: [u32; SQUARE_LIMIT],
}

impl Frame {
    #[inline(always)]
    fn bit(&self, square: Square) -> u32 {
        self.bits[square.index() % SQUARE_LIMIT]
    }

    #[inline(always)]
    fn set(&self, occupied: u32) -> u32 {
        squares_in(occupied).fold(0, |set, square| set | self.bit(square))
    }
}

/// Lists the edges of one layer's blocks. Squares are as the side that makes the move sees them.
pub(crate) struct Neighbourhood {
    pieces: usize,
    /// The squares without a lion.
    free: u32,
    lions: Lions,
    /// The frame in which the lion stays, if its positions are stored.
    home: Option<Frame>,
    lion_steps: ArrayVec<Frame, 8>,
    sources: Vec<Source>,
    adjacent: [u32; SQUARE_LIMIT],
    headings: [[Heading; SQUARE_LIMIT]; SQUARE_LIMIT],
    sets: &'static Sets,
}

impl Neighbourhood {
    /// For moves out of a stored layer. Moves into placements that are not stored are left out:
    /// from a position that is still open, each of them loses at once.
    pub fn of_successors(board: Board, layer: Layer) -> Neighbourhood {
        Neighbourhood::new(board, layer, true)
    }

    /// For moves into a layer, from stored lion pairs.
    pub fn of_predecessors(board: Board, layer: Layer) -> Neighbourhood {
        let lions = Symmetry { board, turn: true, mirror: false }.map_lions(layer.lions);
        Neighbourhood::new(board, Layer { lions, ..layer }, false)
    }

    fn new(board: Board, layer: Layer, successors: bool) -> Neighbourhood {
        let Layer { lions, pieces } = layer;
        let around = |square| {
            crate::Rules::NORMAL.targets(Piece { side: Side::Sente, kind: Kind::Lion }, square)
                & board.mask()
        };
        let mut sources = Vec::new();
        let mut next_slot = 0;
        let mut frame = |lion: Square| {
            let moved = Lions { mover: lion, ..lions };
            if lion == lions.waiter || moved.decide_alone(board) {
                return None;
            }
            let (stored, symmetry) = moved.image(board, successors);
            let slot = next_slot;
            next_slot += 3;
            // A capture takes a piece off the board. A drop adds one, and leaves the lion at home.
            let drop = if successors { 2 } else { 0 };
            for size in (0..3).filter(|&size| size != drop || lion == lions.mover) {
                if let Some(pieces) = (pieces + size).checked_sub(1).filter(|&n| n <= MAX_PIECES) {
                    sources.push(Source {
                        layer: Layer { lions: stored, pieces },
                        symmetry,
                        slot: slot + size,
                    });
                }
            }
            let mut bits = [0; SQUARE_LIMIT];
            for square in squares_in(board.mask() & !moved.mask()) {
                bits[square.index()] = stored.squeeze(symmetry.map(square).bit());
            }
            Some(Frame { lion, slot, bits })
        };
        let home = frame(lions.mover);
        let lion_steps = squares_in(around(lions.mover)).filter_map(frame).collect();
        let free = board.mask() & !lions.mask();
        let mut adjacent = [0; SQUARE_LIMIT];
        let mut headings = [[Heading::Forward; SQUARE_LIMIT]; SQUARE_LIMIT];
        for from in board.squares() {
            adjacent[from.index()] = around(from) & free;
            for to in squares_in(around(from)) {
                headings[from.index()][to.index()] = Heading::of(from, to);
            }
        }
        let sets = Sets::get();
        Neighbourhood { pieces, free, lions, home, lion_steps, sources, adjacent, headings, sets }
    }

    /// The square of the lion that none of these moves shifts.
    pub fn waiter(&self) -> Square {
        self.lions.waiter
    }

    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// The moves out of a block.
    #[inline(always)]
    pub(super) fn successors(&self, occupied: u32, edges: &mut Edges) {
        edges.lengths = [0; 2];
        let pieces = self.pieces;
        let shape = |actor, to: Square| Shape {
            pieces,
            actor,
            below: below(occupied, to),
            captures: occupied & to.bit() != 0,
        };
        for frame in &self.lion_steps {
            let shape = shape(Actor::Lion, frame.lion);
            self.add(edges, frame, shape, frame.set(occupied), 1 - usize::from(shape.captures));
        }
        let Some(home) = &self.home else { return };
        let set = home.set(occupied);
        for (place, from) in squares_in(occupied).enumerate() {
            for to in squares_in(self.adjacent[from.index()]) {
                let shape = shape(Actor::Piece(place, self.headings[from.index()][to.index()]), to);
                let after = set & !home.bit(from) | home.bit(to);
                self.add(edges, home, shape, after, 1 - usize::from(shape.captures));
            }
        }
        if pieces < MAX_PIECES {
            for to in squares_in(self.free & !occupied) {
                self.add(edges, home, shape(Actor::Hand, to), set | home.bit(to), 2);
            }
        }
    }

    /// The moves into a block.
    #[inline(always)]
    pub(super) fn predecessors(&self, occupied: u32, edges: &mut Edges) {
        edges.lengths = [0; 2];
        let mut add = |frame: &Frame, before: u32, actor, to: Square| {
            let pieces = before.count_ones() as usize;
            let shape =
                Shape { pieces, actor, below: below(before, to), captures: before & to.bit() != 0 };
            if pieces <= MAX_PIECES {
                self.add(edges, frame, shape, frame.set(before), pieces + 1 - self.pieces);
            }
        };
        for frame in self.lion_steps.iter().filter(|frame| occupied & frame.lion.bit() == 0) {
            add(frame, occupied, Actor::Lion, self.lions.mover);
            add(frame, occupied | self.lions.mover.bit(), Actor::Lion, self.lions.mover);
        }
        let Some(home) = &self.home else { return };
        for to in squares_in(occupied) {
            add(home, occupied & !to.bit(), Actor::Hand, to);
            for from in squares_in(self.adjacent[to.index()] & !occupied) {
                let heading = self.headings[from.index()][to.index()];
                for before in [occupied & !to.bit() | from.bit(), occupied | from.bit()] {
                    add(home, before, Actor::Piece(below(before, from), heading), to);
                }
            }
        }
    }

    /// Adds an edge to the block `set`, which has one piece fewer (`size` 0), as many, or one more.
    #[inline(always)]
    fn add(&self, edges: &mut Edges, frame: &Frame, shape: Shape, set: u32, size: usize) {
        let block = self.sets.number(set, self.pieces + size - 1);
        let list = usize::from(shape.captures);
        edges.lists[list][edges.lengths[list] % EDGE_LIMIT] =
            Edge { block, shape: shape.number(), slot: (frame.slot + size) as u8 };
        edges.lengths[list] += 1;
    }
}

/// How many of the occupied squares come before this one.
#[inline(always)]
fn below(occupied: u32, square: Square) -> usize {
    (occupied & (square.bit() - 1)).count_ones() as usize
}
