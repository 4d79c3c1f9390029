//! What the first release (0.1.0, format 1) wrote, printed and exported must keep working.
//!
//! The files in `data` were taken from that release's binary, so they never change.

#[cfg(feature = "cli")]
#[path = "../common/mod.rs"]
mod common;

#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod directories;
#[cfg(feature = "cli")]
mod fixture;
mod library;
#[cfg(feature = "serve")]
mod routes;
#[cfg(feature = "cli")]
mod shape;
