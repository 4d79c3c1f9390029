//! Seeded round trips and garbage for positions and single moves.

use crate::{Board, Move, Position, Rules, Side};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Notation, read_position, text};

/// Each position of a random game with its move, and the last position.
pub fn random_game(rng: &mut impl Rng, start: Position) -> (Vec<(Position, Move)>, Position) {
    let (mut plies, mut position) = (Vec::new(), start);
    for _ in 0..rng.random_range(1..60) {
        // Mostly moves that do not lose at once, or few games would have hens and full hands.
        let all = position.moves();
        let is_quiet = |mv: &Move| position.play(*mv).unwrap().immediate_value().is_none();
        let quiet: Vec<Move> = all.iter().copied().filter(is_quiet).collect();
        let pool = if quiet.is_empty() || rng.random_ratio(1, 30) { all } else { quiet };
        let Some(&mv) = pool.choose(rng) else { break };
        plies.push((position, mv));
        position = position.play(mv).unwrap();
    }
    (plies, position)
}

/// The bytes with a few slips: some lost, changed, repeated or put in from the formats' alphabet.
pub fn damaged(rng: &mut impl Rng, bytes: &[u8]) -> Vec<u8> {
    let alphabet: Vec<char> =
        "/[](){}\"+-*@=.:|#$ \n\t\x000199abcdvwxKLRHS同打成左▲△二ひ・é\u{feff}".chars().collect();
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.random_range(1..4) {
        let from = rng.random_range(0..=bytes.len());
        let to = (from + rng.random_range(0..6)).min(bytes.len());
        let patch = match rng.random_range(0..4) {
            0 => Vec::new(),
            1 => vec![rng.random()],
            2 => bytes[from..to].repeat(3),
            _ => alphabet.choose(rng).unwrap().to_string().into_bytes(),
        };
        bytes.splice(from..to, patch);
    }
    bytes
}

fn samples(seed: u64) -> Vec<(Position, Move)> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let boards = (0..20).flat_map(|_| Board::all());
    boards.flat_map(|board| random_game(&mut rng, Position::start(board)).0).collect()
}

#[test]
fn positions_come_back_from_every_notation_on_every_board() {
    for (position, _) in samples(1) {
        for notation in Notation::ALL {
            for text in [notation.position(&position), notation.position_line(&position)] {
                assert_eq!(read_position(&text, None).ok(), Some(position), "{text}");
            }
        }
    }
}

#[test]
fn a_captured_lion_comes_back_from_a_fen() {
    let mut count = 0;
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for (position, _) in samples(2) {
        let walk =
            |before: Position, rng: &mut ChaCha8Rng| before.play(*before.moves().choose(rng)?).ok();
        let Some(before) = walk(position, &mut rng) else { continue };
        let ends = before.moves().into_iter().map(|mv| before.play(mv).unwrap());
        for end in ends.filter(|end| end.lion(end.turn()).is_none()) {
            assert_eq!(read_position(&Notation::FairyFen.position(&end), None).ok(), Some(end));
            count += 1;
        }
    }
    assert!(count > 100);
}

#[test]
fn every_legal_move_has_a_text_of_its_own_in_every_notation() {
    for (position, _) in samples(3).into_iter().step_by(3) {
        for (mv, notation) in
            position.moves().into_iter().flat_map(|mv| Notation::ALL.iter().map(move |n| (mv, n)))
        {
            let text = notation.mv(Rules::NORMAL, &position, mv);
            let written =
                notation.read_move(&text::normalise(&text), position.board()).expect(&text);
            let choices = written.choices(Rules::NORMAL, &position, None).expect(&text);
            let strict: Vec<Move> =
                choices.iter().filter(|c| c.assumption.is_none()).map(|c| c.mv).collect();
            assert_eq!(strict, [mv], "{text} in {position}");
        }
    }
}

#[test]
fn damaged_positions_are_refused_or_are_whole_positions() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let (mut accepted, mut refused) = (0, 0);
    for (position, _) in samples(4) {
        for notation in Notation::ALL {
            let bytes = damaged(&mut rng, notation.position(&position).as_bytes());
            match read_position(&text::decode(&bytes), None) {
                Ok(read) => {
                    assert_eq!(read_position(&read.to_string(), None).ok(), Some(read));
                    accepted += 1;
                }
                Err(error) => {
                    assert!(error.is_bad_input());
                    refused += 1;
                }
            }
        }
    }
    assert!(accepted > 100 && refused > accepted);
}

#[test]
fn b_is_sente_in_an_sfen_and_gote_in_a_fen() {
    let turn = |text: &str, hint| read_position(text, hint).map(|position| position.turn()).ok();
    for (text, side) in [
        ("gle/1c1/1C1/ELG b - 1", Side::Sente),
        ("gle/1c1/1C1/ELG b -", Side::Sente),
        ("gle/3/1C1/ELG b C", Side::Sente),
        ("rkb/1p1/1P1/BKR b", Side::Sente),
        ("rkb/1p1/1P1/BKR_b_-_1", Side::Sente),
        ("position sfen gle/1c1/1C1/ELG b", Side::Sente),
        ("fen gle/1c1/1C1/ELG b - 1", Side::Gote),
        ("gle/1c1/1C1/ELG[] b", Side::Gote),
        ("gle/1c1/1C1/ELG/ b", Side::Gote),
        ("gle/3/1C1/ELG/C b", Side::Gote),
        ("gl1/3/3/ELG/CEc b", Side::Gote),
        ("gle/1c1/1C1/ELG b 0 1", Side::Gote),
        ("gle/1c1/1C1/ELG b - - 0 1", Side::Gote),
    ] {
        for hint in [None, Some(Notation::FairySfen), Some(Notation::FairyFen)] {
            assert_eq!(turn(text, hint), Some(side), "{text}");
        }
    }
    for doubtful in ["gle/1c1/1C1/ELG b", "rkb/1p1/1P1/BKR[] b - - 0 1"] {
        assert_eq!(turn(doubtful, None), None);
        assert_eq!(turn(doubtful, Some(Notation::Tanaka)), None);
        assert_eq!(turn(doubtful, Some(Notation::Lishogi)), Some(Side::Sente));
        assert_eq!(turn(doubtful, Some(Notation::FairyFen)), Some(Side::Gote));
    }
}
