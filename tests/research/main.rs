//! The research commands under changed rules, against searches and look-ups by the plain rules.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;
mod compare;
#[path = "../copies/mod.rs"]
mod copies;
mod exports;
mod find;
mod find_command;
mod games;
mod published;
mod puzzles;
mod read_back;
mod samples;
mod studies;
mod tsume;
