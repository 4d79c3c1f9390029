//! Turns a command's outcome into a message and an exit status.

use std::io::{self, ErrorKind, Write};

use super::output::note;

pub const FAILURE: u8 = 1;
pub const BAD_INPUT: u8 = 2;

/// An error in what the user gave, which exits with status 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

/// Ends with this status. The command has already said why.
#[derive(Debug, thiserror::Error)]
#[error("exit status {0}")]
pub struct Status(pub u8);

/// Whether the user's input was at fault, rather than the machine or the stored data.
pub fn is_bad_input(error: &anyhow::Error) -> bool {
    error.chain().any(|cause| {
        cause.is::<BadInput>()
            || cause.downcast_ref().is_some_and(dobutsu_solver::Error::is_bad_input)
    })
}

/// `explain` words the error.
pub fn report(outcome: anyhow::Result<()>, explain: impl Fn(&anyhow::Error) -> String) -> u8 {
    let Err(error) = outcome else { return 0 };
    if let Some(&Status(status)) = error.downcast_ref() {
        return status;
    }
    let kinds = error.chain().filter_map(|cause| cause.downcast_ref().map(io::Error::kind));
    if kinds.into_iter().any(|kind| kind == ErrorKind::BrokenPipe) {
        return 0;
    }
    note(format_args!("error: {}", explain(&error)));
    if is_bad_input(&error) { BAD_INPUT } else { FAILURE }
}

/// Prints the help, the version or a mistake in the arguments.
pub fn report_usage(usage: &clap::Error) -> u8 {
    if usage.use_stderr() {
        note(usage.render().to_string().trim_end());
        return BAD_INPUT;
    }
    let _ = usage.print().and_then(|()| io::stdout().flush());
    0
}
