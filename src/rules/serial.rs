//! The forms that serde gives the game's types.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Board, Move, Position, Rules, Value};

/// Serialises types as the text that they print, and reads that back with `$read`.
macro_rules! as_text {
    ($($type:ty: $read:path),*) => {$(
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $read(&String::deserialize(deserializer)?).map_err(D::Error::custom)
            }
        }
    )*};
}

as_text!(Board: str::parse, Move: str::parse, Rules: str::parse, Position: Position::read_printed);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Value")]
struct ValueFields {
    result: String,
    plies: Option<u16>,
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ValueFields { result: self.result().into(), plies: self.plies() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        let ValueFields { result, plies } = ValueFields::deserialize(deserializer)?;
        match (result.as_str(), plies) {
            ("win", Some(plies)) => Ok(Value::Win(plies)),
            ("loss", Some(plies)) => Ok(Value::Loss(plies)),
            ("draw", None) => Ok(Value::Draw),
            _ => Err(D::Error::custom("expected a win or a loss with its plies, or a draw")),
        }
    }
}
