//! The JSON of `completions` and `man`.

use serde::{Deserialize, Serialize};

/// The content of a file to install.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Document {
    /// All of it.
    pub text: String,
}

impl From<String> for Document {
    fn from(text: String) -> Document {
        Document { text }
    }
}
