//! What the commands print as JSON, in types that read it back.
//!
//! | Command | Type |
//! |---|---|
//! | `solve` | [`SolveReport`] |
//! | `plan`, `status` | [`Plan`](crate::Plan), [`Status`](crate::Status) |
//! | `verify` | [`VerifyReport`] |
//! | `probe`, `line` | [`PositionReport`] |
//! | `probe -`, and `probe` of an invalid code | [`Answer`] |
//! | `review` | [`review::Report`](crate::review::Report) |
//! | `completions`, `man` | [`Document`] |
//!
//! ```
//! use dobutsu_solver::Value;
//! use dobutsu_solver::report::Answer;
//!
//! let line = r#"{"position":"S/gle/---/ELG/Cc","result":"win","plies":11}"#;
//! assert_eq!(serde_json::from_str::<Answer>(line)?.value(), Some(Value::Win(11)));
//! # Ok::<(), serde_json::Error>(())
//! ```

mod answer;
mod chunks;
mod document;
mod position;
mod solve;
mod verify;

pub use self::answer::{Answer, Finding};
pub use self::chunks::{HandFilter, LionFilter};
pub use self::document::Document;
pub use self::position::{End, ListedMove, PositionReport};
pub use self::solve::SolveReport;
pub use self::verify::VerifyReport;
