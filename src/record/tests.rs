//! Seeded round trips and garbage for whole records, and the readings that need judgement.

use crate::{Board, Move, Position, Rules};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Game, LARGEST, LONGEST, Record};
use crate::notation::Notation;
use crate::notation::tests::{damaged, random_game};

/// A record as the notation's users lay one out.
fn record(notation: Notation, plies: &[(Position, Move)]) -> String {
    let start = notation.position(&plies[0].0);
    let head = match notation {
        Notation::San => format!("[Variant \"Dobutsu\"]\n[FEN \"{start}\"]\n\n"),
        Notation::Lishogi | Notation::FairySfen => format!("position sfen {start} moves "),
        Notation::FairyFen => format!("position fen {start} moves "),
        Notation::Clausecker => format!("new {start}\nforce\n"),
        Notation::Kif => format!("手合割：平手\n{start}\n手数----指手--\n"),
        _ => format!("{start}\n"),
    };
    let moves = (1..).zip(plies).map(|(ply, (position, mv))| {
        let text = notation.mv(Rules::NORMAL, position, *mv);
        match notation {
            Notation::San => format!("{ply}.{text}! {{a (note}} (1... La1 (2. Lb1)) $1 "),
            Notation::Kif => format!("{ply:>4} {text} ( 0:05/00:00:05)+\n* 注\n"),
            Notation::Tanaka | Notation::Clausecker => format!("{text}\n"),
            _ => format!("{text} "),
        }
    });
    head + &moves.collect::<String>()
}

/// Each notation with a random game, from the start or from the middle of another.
fn games(seed: u64) -> Vec<(Notation, Vec<(Position, Move)>)> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let notations = Notation::ALL.iter().cycle().take(700);
    let game = |(index, &notation): (usize, _)| {
        let board = Board::with_ranks([4, 4, 4, 3, 4, 5, 8][index % 7]).unwrap();
        let (plies, _) = random_game(&mut rng, Position::start(board));
        (notation, plies[index % 3 * plies.len() / 4..].to_vec())
    };
    notations.enumerate().map(game).collect()
}

fn read(bytes: &[u8], hint: Option<Notation>) -> crate::Result<Game> {
    Record::read(bytes, hint)?.replay(Rules::NORMAL)
}

fn moves(record: &str, hint: Option<Notation>) -> Result<Vec<Move>, String> {
    let game = read(record.as_bytes(), hint).map_err(|error| error.to_string())?;
    Ok(game.plies.iter().map(|ply| ply.mv).collect())
}

#[test]
fn games_come_back_from_every_notation() {
    for (notation, plies) in games(1) {
        let (text, played) = (record(notation, &plies), plies.iter().map(|ply| ply.1).collect());
        let played = Ok(played);
        assert_eq!(moves(&text, Some(notation)), played, "{text}");
        match moves(&text, None) {
            Err(error) => assert!(error.contains(&format!("{notation}")), "{error}"),
            read => assert_eq!(read, played, "{text}"),
        }
    }
}

#[test]
fn the_way_a_record_was_saved_changes_nothing() {
    let widen = |c: char| match c {
        '!'..='~' => char::from_u32(c as u32 + 0xfee0).unwrap(),
        ' ' => '\u{3000}',
        _ => c,
    };
    for (notation, plies) in games(2).into_iter().take(200) {
        let text = record(notation, &plies);
        let wide: String = text.chars().map(widen).collect();
        let saved = [
            format!("\u{feff}\n{}", text.replace('\n', " \r\n\r\n")).into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding_rs::SHIFT_JIS.encode(&text).0.into(),
            encoding_rs::SHIFT_JIS.encode(&wide).0.into(),
            wide.into_bytes(),
        ];
        for (way, bytes) in saved.iter().enumerate() {
            let game = read(bytes, Some(notation)).unwrap_or_else(|e| panic!("{way}: {e}\n{text}"));
            assert!(
                game.plies.iter().map(|ply| ply.mv).eq(plies.iter().map(|ply| ply.1)),
                "{text}"
            );
        }
    }
}

#[test]
fn damaged_records_are_refused_or_are_legal_games() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let diagram = include_bytes!("../../tests/data/records/lishogi-analysis-diagram.kif");
    let records =
        games(3).into_iter().map(|(notation, plies)| record(notation, &plies).into_bytes());
    let (mut accepted, mut refused) = (0, 0);
    for bytes in records.chain(vec![diagram.to_vec(); 200]) {
        for _ in 0..5 {
            let Ok(game) = read(&damaged(&mut rng, &bytes), None) else {
                refused += 1;
                continue;
            };
            let last =
                game.plies.iter().try_fold(game.start, |position, ply| position.play(ply.mv));
            assert_eq!(last.ok(), Some(game.last_position()));
            accepted += 1;
        }
    }
    assert!(accepted > 100 && refused > accepted);
}

#[test]
fn left_and_right_are_settled_by_legality_or_by_the_user() {
    let text = "S/gl-/-c-/---/ELE/Gc\n▲B3ぞう右";
    let error = moves(text, None).unwrap_err();
    assert!(error.contains("Ec4-b3 in book") && error.contains("Ea4-b3 in mame"), "{error}");
    let first = |text: &str, hint| moves(text, hint).unwrap()[0].to_string();
    assert_eq!(first(text, Some(Notation::Book)), "c4b3");
    assert_eq!(first(text, Some(Notation::Mame)), "a4b3");
    assert_eq!(first(&format!("{text} △A2きりん ▲A4ライオン"), None), "a4b3");
    assert_eq!(first(&text.replace("▲B3", "２三"), None), "c4b3");
    let error = moves(&text.replace('右', ""), None).unwrap_err();
    assert!(error.contains("Ea4-b3 or Ec4-b3"), "{error}");
}

#[test]
fn an_unmarked_drop_is_assumed_only_if_the_step_cannot_be_meant() {
    let text = "G/gle/-c-/-C-/EL-/g\n△A2きりん";
    assert_eq!(moves(text, None).unwrap()[0].to_string(), "a1a2");
    let text =
        format!("{text} ▲C4ライオン △A3きりん ▲B4ライオン △A2きりん ▲C4ライオン △A1ライオン");
    assert_eq!(moves(&text, None).unwrap()[0].to_string(), "a1a2");
    let text = "G/gle/-c-/-C-/EL-/g\n△A2きりん ▲C4ライオン △C2ライオン ▲B4ライオン △B1きりん";
    let game = read(text.as_bytes(), None).unwrap();
    assert!(game.notes.is_empty() && game.plies[4].mv.to_string() == "G*b1");
    let game = read(format!("{text}寄").as_bytes(), None).unwrap();
    assert_eq!(game.plies[0].mv.to_string(), "G*a2");
    assert!(game.notes[0].starts_with("Ply 1 is read as a drop"));
}

#[test]
fn endings_follow_the_board_and_then_the_record() {
    for (text, result) in [
        ("1 ２二ひよこ(23)\n2 切れ負け", "sente:timeout"),
        ("1 ２二ひよこ(23)\n2 中断", "none"),
        ("1 ２二ひよこ(23)\n2 詰み", "none"),
        ("▲B2ひよこ△同ぞう\nまで2手で後手の勝ち", "gote:resign"),
        ("[Result \"0-1\"]\n1. Cxb3", "gote:resign"),
        ("[Termination \"Time forfeit\"]\n1. Cxb3 1-0", "sente:timeout"),
        ("1. Cxb3 Exb3 1/2-1/2", "draw:agreed"),
        ("1. Cxb3+ Ga3 2. Cxb4=H 0-1", "sente:capture"),
        ("1d1c 3a3b 1c1d 3b3a 1d1c 3a3b 1c1d", "none"),
        ("1d1c 3a3b 1c1d 3b3a 1d1c 3a3b 1c1d 3b3a", "draw:repetition"),
    ] {
        assert_eq!(read(text.as_bytes(), None).unwrap().outcome.to_string(), result, "{text}");
    }
}

#[test]
fn refusals_name_their_cause() {
    for (text, cause) in [
        ("", "empty"),
        ("b2b3 b4a3 a1a2", "ply 3, \"a1a2\": the elephant cannot step from a1 to a2"),
        ("2c2b 3a3b 2b2a+ 1a2b", "ply 4, \"1a2b\": the game is over"),
        ("2c2b P*1b", "Gote has no chick in hand"),
        ("+B3B2HI\n+C1B2ZO", "marked as Sente's move"),
        ("Gb3xb2", "b3 holds Sente's chick, not the giraffe"),
        ("1. Cxb3 Ea3", "Gote has no elephant that can step to a3"),
        ("▲同ひよこ", "needs a move before it"),
        ("1 １三きりん(14)\n4 ３二きりん(31)", "ply 4 follows ply 1"),
        ("1 １三きりん(14)\n2 ３二ねこ(31)", "ply 2, \"３二ねこ(31)\""),
        ("1 １三きりん(14)\n2 同　きりん(31)", "ply 2, \"同　きりん(31)\""),
        ("手合割：平手\n1 ７六歩(77)", "ordinary shogi"),
        ("手合割：ひよこ落ち\n1 ３二きりん(31)", "all eight pieces"),
        ("[Variant \"Shogi\"]\n1. Pc4", "not Dobutsu"),
        ("1. Cxb3 {unclosed", "closing `}`"),
        ("1. Cxb3 (1. La2", "closing `)`"),
        (&"(".repeat(100_000), "limit of 64"),
        (&"1d1c ".repeat(LONGEST + 1), "over 10000 plies"),
        (&" ".repeat(LARGEST + 1), "limit of 1 MiB"),
    ] {
        let error = moves(text, None).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn one_game_reads_the_same_as_each_program_spells_it() {
    let spellings = [
        "2c2b 2a3b 2b2a+ 1a2b 2a3a 3b3a R*2c P*1b 2c2b 1b1c",
        "2c2b 2a3b 2b2a+ 1a2b 2a3a 3b3a G*2c C*1b 2c2b 1b1c",
        "b2b3 b4a3 b3b4+ c4b3 b4a4 a3a4 G@b2 C@c3 b2b3 c3c2",
        "Cxb3 La3 Cb4=H Eb3 Hxa4 Lxa4 G@b2 C@c3 Gxb3 Cc2",
        "Cb2xb3 Lb4-a3 Cb3-b4=H Ec4-b3 Hb4xa4 La3xa4 G@b2 C@c3 Gb2xb3 Cc3-c2",
        "Cx22 L-32 C-21+ E-22 +Cx31 Lx31 G*23 C*12 Gx22 C-13",
        "+B3B2HI -B1A2LI +B2B1NI -C1B2ZO +B1A1NI -A2A1LI +00B3KI -00C2HI +B3B2KI -C2C3HI",
        "Cb3xb2 Lb1-a2 Cb2-b1+ Ec1-b2 Cb1xa1 La2xa1 G  *b3 C  *c2 Gb3xb2 Cc2-c3",
        "Cb3b2 Lb1a2 Cb2b1 Ec1b2 Rb1a1 La2a1 G*b3 C*c2 Gb3b2 Cc2c3",
        "▲B2ひよこ △A2ライオン ▲B1ひよこ成 △B2ゾウ ▲A1ニワトリ △同　ライオン ▲B3キリン打 △C2ひよこ ▲B2きりん △C3ひよこ",
    ];
    for text in spellings {
        let game = read(text.as_bytes(), None).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(game.last_position().to_string(), "S/l--/-G-/--c/ELG/CE", "{text}");
    }
}

#[test]
fn the_servers_diagram_has_wide_spaces_and_a_tab() {
    let text = "後手の持駒：きりん二　ぞう\n  ３ ２ １\n+---------+\n| に\t ・vラ|一\n| ・ ・ ・|二\n\
                | ・ ・vひ|三\n| ぞ ラ ・|四\n+---------+\n先手の持駒：なし\n先手：A: 1\n手数----指手--";
    let game = read(text.as_bytes(), None).unwrap();
    assert_eq!(game.start.to_string(), "S/R-l/---/--c/EL-/gge");
    assert_eq!(game.players, [Some("A: 1".into()), None]);
}
