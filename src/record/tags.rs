//! The tags at the head of a PGN game.

use crate::Side;

use super::claim::Claim;
use super::transcript::Transcript;
use crate::game::Victory;
use crate::notation::read_position;
use crate::notation::text::quote;

#[derive(Default)]
pub(super) struct Tags {
    pub any: bool,
    lost_on_time: bool,
}

/// Whether the text starts with `[Name "`.
pub(super) fn begins(text: &str) -> bool {
    let name = text.strip_prefix('[').and_then(|rest| rest.split_once('"'));
    name.is_some_and(|(name, _)| name.trim().chars().all(|c| c.is_alphanumeric() || c == '_'))
}

/// What a game's score claims. White is Sente, whatever colour a site draws it in.
pub(super) fn score(word: &str) -> Option<Claim> {
    match word {
        "1-0" => Some(Claim::Score(Side::Sente)),
        "0-1" => Some(Claim::Score(Side::Gote)),
        "1/2-1/2" => Some(Claim::Draw),
        _ => None,
    }
}

impl Tags {
    /// Reads the tag that the text starts with, and returns what follows it.
    pub fn read<'a>(&mut self, text: &'a str, into: &mut Transcript) -> Result<&'a str, String> {
        let line = || text.lines().next().unwrap_or_default();
        let unclosed = || format!("the tag {} lacks its closing `\"]`", quote(line()));
        let (name, rest) = text[1..].split_once('"').ok_or_else(unclosed)?;
        // Sites do not always escape the quotes in a name, so only `"]` ends the value.
        let closes = |at: usize| rest[at + 1..].trim_start_matches(' ').starts_with(']');
        let end = rest
            .match_indices(['"', '\n'])
            .find(|&(at, mark)| mark == "\n" || closes(at))
            .filter(|&(_, mark)| mark == "\"")
            .ok_or_else(unclosed)?
            .0;
        let value = rest[..end].replace("\\\"", "\"").replace("\\\\", "\\");
        self.any = true;
        match &name.trim().to_ascii_lowercase()[..] {
            "white" => into.name(Side::Sente, &value),
            "black" => into.name(Side::Gote, &value),
            "result" => into.claim = score(&value),
            "termination" => self.lost_on_time = value.to_lowercase().contains("time"),
            "fen" => {
                let position = read_position(&format!("fen {value}"), None);
                into.start = Some(position.map_err(|error| format!("the FEN tag: {error}"))?);
            }
            "variant" if !value.to_lowercase().contains("butsu") => {
                return Err(format!("this is a game of {}, not Dobutsu", quote(&value)));
            }
            _ => {}
        }
        Ok(&rest[end + 1..].trim_start_matches(' ')[1..])
    }

    pub fn refine(&self, claim: Claim) -> Claim {
        match claim {
            Claim::Score(side) if self.lost_on_time => Claim::Won(side, Victory::Timeout),
            _ => claim,
        }
    }
}
