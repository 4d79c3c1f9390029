//! Says how hard a move is to answer.

use dobutsu_solver::{Replies, Value};

/// `1 of 4 replies wins`, for a move of this value. Every reply to a winning move loses.
pub fn words(value: Option<Value>, replies: Option<Replies>) -> String {
    let Some((value, Replies { total: total @ 1.., keeping, .. })) = value.zip(replies) else {
        return String::new();
    };
    let verb = match value {
        Value::Loss(_) => "win",
        Value::Draw => "draw",
        Value::Win(_) => "lose",
    };
    let noun = if total == 1 { "reply" } else { "replies" };
    format!("{keeping} of {total} {noun} {verb}{}", if keeping == 1 { "s" } else { "" })
}
