//! The directory and the game that a user's options choose, the same through every front end.

use std::path::{Path, PathBuf};

use super::Contents;
use crate::rules::error::{Error, Result};
use crate::rules::{Board, Position, Rules, SetUp};
use crate::system::storage::default_dir_for;

/// What a user chose. Whatever is `None` is left to the directory.
///
/// ```
/// use dobutsu_solver::Choice;
///
/// let mut choice = Choice::new(Some("tables/anpanman".into()), None, None);
/// assert!(choice.start_by_name("anpanman")?);
/// assert_eq!(choice.usual_board().to_string(), "5x3");
/// assert_eq!(choice.rules, Some("73500,no-drops".parse()?));
/// # Ok::<(), dobutsu_solver::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Choice {
    dir: Option<PathBuf>,
    /// The board, if it was named by itself.
    pub board: Option<Board>,
    /// The rules, named by themselves or by a set-up.
    pub rules: Option<Rules>,
    /// Where games start.
    pub start: Option<Position>,
}

impl Choice {
    /// Without a directory it takes `$DOBUTSU_DIR`, unless that is empty.
    pub fn new(dir: Option<PathBuf>, board: Option<Board>, rules: Option<Rules>) -> Choice {
        let from_environment = || std::env::var_os("DOBUTSU_DIR").filter(|dir| !dir.is_empty());
        Choice {
            dir: dir.or_else(|| from_environment().map(PathBuf::from)),
            board,
            rules,
            start: None,
        }
    }

    /// Takes a start, unless another board was chosen.
    pub fn start_at(&mut self, start: Position) -> Result<()> {
        agreed_board(self.board, Some(start))?;
        self.start = Some(start);
        Ok(())
    }

    /// Takes the start that is called `normal`, or a [`SetUp`] with any rules of its own. It gives
    /// false for every other text.
    pub fn start_by_name(&mut self, name: &str) -> Result<bool> {
        if let Some(set_up) = SetUp::named(name) {
            self.start_at(set_up.start)?;
            self.rules = self.rules.or(set_up.rules);
        } else if name.trim().eq_ignore_ascii_case("normal") {
            let held = self.named_dir().map(Contents::of).transpose()?.and_then(|it| it.board());
            self.start_at(Position::start(self.board.or(held).unwrap_or(Board::STANDARD)))?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// For rules that were given as this text, with no start. If it is a set-up's name and no board
    /// was chosen, it means that game, from whatever start its directory remembers.
    pub fn start_by_rules(&mut self, text: &str) -> Result<()> {
        if let (Some(set_up), None) = (SetUp::named(text), self.board) {
            let remembered = Contents::of(self.dir_of(&set_up.start)?)?.start()?;
            self.start = Some(remembered.unwrap_or(set_up.start));
        }
        Ok(())
    }

    /// The board that was chosen, or else the start's, or else 4x3.
    pub fn usual_board(&self) -> Board {
        self.board.or(self.start.map(|start| start.board())).unwrap_or(Board::STANDARD)
    }

    /// The directory that was named.
    pub fn named_dir(&self) -> Option<&Path> {
        self.dir.as_deref()
    }

    /// Where a board's table would be.
    pub fn dir_for(&self, board: Board) -> Result<PathBuf> {
        self.dir_of(&self.start.filter(|it| it.board() == board).unwrap_or(Position::start(board)))
    }

    /// Where the table of a position's board and pieces would be.
    pub fn dir_of(&self, position: &Position) -> Result<PathBuf> {
        let rules = self.rules.unwrap_or_default();
        self.dir.clone().map_or_else(|| default_dir_for(position, rules), Ok)
    }

    /// What the directory holds, unless that is another game than the chosen one.
    pub fn contents(&self) -> Result<Contents> {
        let contents = Contents::of(self.dir_for(self.usual_board())?)?;
        contents.check(self.board, self.rules)?;
        self.start.into_iter().try_fold(contents, Contents::starting_at)
    }
}

/// The board that was given, by itself or as the start's.
pub(crate) fn agreed_board(board: Option<Board>, start: Option<Position>) -> Result<Option<Board>> {
    match (board, start.map(|start| start.board())) {
        (Some(board), Some(other)) if other != board => Err(Error::InvalidArgument(format!(
            "the start is on the {other} board, but the board that was given is {board}"
        ))),
        (board, of_start) => Ok(board.or(of_start)),
    }
}
