//! A client of every item that the released library exports. Compiling it is the test.

#![allow(dead_code, reason = "these functions are compiled, not called")]
#![allow(clippy::type_complexity, reason = "signatures are spelled out in full")]

/// Holds each item to its type.
macro_rules! typed {
    ($($item:expr => $type:ty;)*) => { $(let _: $type = $item;)* };
}

/// Holds a struct's public fields to their types.
macro_rules! fields {
    ($struct:ty { $($field:ident: $type:ty),* $(,)? }) => {
        let _ = |value: $struct| { $(let _: $type = value.$field;)* };
    };
}

mod research;
mod rules;
mod solving;
mod traits;
