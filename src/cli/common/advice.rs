//! Adds to an error the command that cures it, written so that it works when pasted.

use std::ffi::{OsStr, OsString};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use dobutsu_solver::notation::text::is_unprintable;
use dobutsu_solver::{Board, Error, Rules, board_in, default_dir_under, rules_in};

use super::context::{Context, LookingUp};
use super::table_files;

/// An error as the terminal shows it: its causes, and the command or the flag that cures it.
pub fn explain(error: &anyhow::Error, context: &Context) -> String {
    match (error.downcast_ref(), cure(error, context)) {
        (Some(cause @ Error::Ambiguous { doubt, notations: [one, other] }), _) => {
            let choice = format!("{doubt}; choose with --notation {one} or --notation {other}");
            format!("{error:#}").replace(&cause.to_string(), &choice)
        }
        (Some(cause), _) if is_over_disk_budget(cause) => {
            format!("{error:#}; with a larger --disk, the same command goes on from there")
        }
        (_, Some(cure)) => format!("{error:#}; {cure}"),
        (_, None) => format!("{error:#}"),
    }
}

/// Whether `--disk` stopped a write, and not the system's own quota.
pub fn is_over_disk_budget(error: &Error) -> bool {
    matches!(error, Error::Io { cause, .. }
        if cause.kind() == ErrorKind::QuotaExceeded && cause.raw_os_error().is_none())
}

/// What to run about an error of the library's, as a clause with the command in backticks.
pub fn cure(error: &anyhow::Error, context: &Context) -> Option<String> {
    let asked = error.downcast_ref().map(|&LookingUp(board)| board);
    let place = |dir: &Path| Place::new(context, dir, asked);
    let solve = |dir: &Path| place(dir).command("solve");
    Some(match error.downcast_ref()? {
        Error::NoTable { dir } => format!("make one with {}", solve(dir)),
        Error::Unfinished { dir } => format!("let {} finish it", solve(dir)),
        Error::Busy { dir } => format!("{} shows its progress", place(dir).command("status")),
        Error::Damaged { path, .. } => {
            let dir = table_files::directory_of(path)?;
            let command = match table_files::is_reachable_set(path) {
                true => "stats --reachable",
                false if table_files::are_repairable(dir, &[path]) => "verify --repair",
                false => "solve",
            };
            format!("run {} to rebuild it", place(dir).command(command))
        }
        Error::NoTableKept { dir } => {
            format!("this needs one, which {} makes", place(dir).command("solve --restart"))
        }
        Error::NewerFormat { path, .. } => {
            let restart = place(table_files::directory_of(path)?).command("solve --restart");
            format!("or discard it with {restart}")
        }
        _ => return None,
    })
}

/// A directory, and what a command must be told in order to work on the same solve there.
pub struct Place {
    /// None if it is the default one.
    dir: Option<PathBuf>,
    board: Board,
    rules: Rules,
}

impl Place {
    /// `asked` is the board to solve if the directory holds none and `--board` names none.
    pub fn new(context: &Context, dir: &Path, asked: Option<Board>) -> Place {
        let rules = context.rules.or_else(|| rules_in(dir).ok()?).unwrap_or_default();
        let is_default_for =
            |board: &Board| default_dir_under(*board, rules).is_ok_and(|usual| usual == dir);
        let board = (context.board.or_else(|| board_in(dir).ok()?).or(asked))
            .or_else(|| Board::all().find(is_default_for))
            .unwrap_or(Board::STANDARD);
        let is_implied = context.named_dir().is_none() && is_default_for(&board);
        // The page's advice is pasted into a terminal that may be anywhere.
        let whole = || std::path::absolute(dir).unwrap_or_else(|_| dir.to_owned());
        Place { dir: (!is_implied).then(whole), board, rules }
    }

    /// `dobutsu WORDS` for this place, in backticks.
    pub fn command(&self, words: &str) -> String {
        let mut command = format!("dobutsu {words}");
        if self.board != Board::STANDARD {
            command += &format!(" --board {}", self.board);
        }
        if !self.rules.is_normal() {
            command += &format!(" --rules {}", quoted(self.rules.to_string().as_ref()));
        }
        if let Some(dir) = &self.dir {
            command += &format!(" --dir {}", quoted(dir.as_os_str()));
        }
        format!("`{command}`")
    }

    /// The command that goes on with the solve that these arguments began, within its limits.
    /// It leaves out the flags in `dropped`, and their values.
    pub fn resuming(&self, arguments: &[OsString], dropped: &[&str]) -> String {
        let mut kept = Vec::new();
        let mut arguments = arguments.iter().skip(1);
        while let Some(argument) = arguments.next() {
            let text = argument.to_string_lossy();
            let (flag, has_value) =
                text.split_once('=').map_or((&*text, false), |(f, _)| (f, true));
            let is_dropped =
                ["--dir", "--board", "--rules"].iter().chain(dropped).any(|it| *it == flag);
            if is_dropped && !has_value {
                arguments.next();
            } else if !is_dropped && flag != "--restart" {
                kept.push(quoted(argument));
            }
        }
        self.command(&kept.join(" "))
    }
}

/// A word as the system's shell reads it.
fn quoted(word: &OsStr) -> String {
    if cfg!(unix) && word.to_str().is_none_or(|text| text.contains(is_unprintable)) {
        // Only this form spells out bytes that must not be printed as they are.
        return format!("$'{}'", word.as_encoded_bytes().escape_ascii());
    }
    shell_escape::escape(word.to_string_lossy()).into_owned()
}
