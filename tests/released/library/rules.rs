//! Positions and moves.

use dobutsu_solver::{Board, Ending, Kind, Move, Piece, Position, Result, Side, Square, Value};

fn signatures() {
    typed! {
        Board::STANDARD => Board;
        Board::with_ranks => fn(u8) -> Result<Board>;
        Board::ranks => fn(Board) -> u8;
        Board::far_rank => fn(Board, Side) -> u8;
        Square::new => fn(u8, u8) -> Option<Square>;
        Square::file => fn(Square) -> u8;
        Square::rank => fn(Square) -> u8;
        Square::index => fn(Square) -> usize;
        Move::to => fn(Move) -> Square;
        Side::opponent => fn(Side) -> Side;
        Kind::ALL => [Kind; 5];
        Kind::IN_HAND => [Kind; 3];
        Kind::unpromoted => fn(Kind) -> Kind;
        Piece::letter => fn(Piece) -> char;
        Piece::from_letter => fn(char) -> Option<Piece>;
        Piece::reaches => fn(Piece, Square, Square) -> bool;
        Ending::winner => fn(Ending) -> Side;
        Position::start => fn(Board) -> Position;
        Position::board => fn(&Position) -> Board;
        Position::turn => fn(&Position) -> Side;
        Position::piece_at => fn(&Position, Square) -> Option<Piece>;
        Position::in_hand => fn(&Position, Side, Kind) -> u8;
        Position::lion => fn(&Position, Side) -> Option<Square>;
        Position::attacks => fn(&Position, Side, Square) -> bool;
        Position::with_turn => fn(&Position, Side) -> Position;
        Position::mirrored => fn(&Position) -> Position;
        Position::turned => fn(&Position) -> Position;
        Position::ending => fn(&Position) -> Option<Ending>;
        Position::immediate_value => fn(&Position) -> Option<Value>;
        Position::moves => fn(&Position) -> Vec<Move>;
        Position::play => fn(&Position, Move) -> Result<Position>;
        Position::promotes => fn(&Position, Move) -> bool;
        Value::result => fn(Value) -> &'static str;
        Value::plies => fn(Value) -> Option<u16>;
        Value::for_previous_mover => fn(Value) -> Value;
    }
}

fn new_position(
    on_board: impl IntoIterator<Item = (Square, Piece)>,
    in_hand: impl IntoIterator<Item = Piece>,
) -> Result<Position> {
    Position::new(Board::STANDARD, Side::Sente, on_board, in_hand)
}

fn boards() -> impl Iterator<Item = Board> + Send + Sync {
    Board::all()
}

fn squares(board: Board) -> impl Iterator<Item = Square> + Clone + Send + Sync {
    board.squares()
}

fn pieces(position: &Position) -> impl Iterator<Item = (Square, Piece)> + Send + Sync {
    position.pieces()
}

/// These patterns name every variant and field, so none can be added.
fn exhaustive(side: Side, kind: Kind, piece: Piece, mv: Move, ending: Ending, value: Value) {
    let (Side::Sente | Side::Gote) = side;
    let (Kind::Chick | Kind::Giraffe | Kind::Elephant | Kind::Hen | Kind::Lion) = kind;
    let Piece { side, kind } = piece;
    let _: (Side, Kind) = (side, kind);
    let _: (Option<Square>, Option<Kind>, Square) = match mv {
        Move::Step { from, to } => (Some(from), None, to),
        Move::Drop { kind, to } => (None, Some(kind), to),
    };
    let (Ending::Capture(winner) | Ending::Try(winner)) = ending;
    let _: Side = winner;
    let _: u16 = match value {
        Value::Win(plies) | Value::Loss(plies) => plies,
        Value::Draw => 0,
    };
}

#[test]
fn variants_keep_their_numbers() {
    assert_eq!([Side::Sente, Side::Gote].map(|side| side as u8), [0, 1]);
    let kinds = [Kind::Chick, Kind::Giraffe, Kind::Elephant, Kind::Hen, Kind::Lion];
    assert_eq!(kinds.map(|kind| kind as u8), [0, 1, 2, 3, 4]);
}
