//! What the commands print as JSON, in types that read it back.
