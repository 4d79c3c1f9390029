//! The research commands under changed rules, against searches and look-ups by the plain rules.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;
mod compare;
mod exports;
mod games;
mod read_back;
mod studies;
