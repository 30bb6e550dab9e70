//! hookledger's configuration, provider presets and use cases. It holds no SQL and nothing async.
//!
//! This crate is a part of the `hookledger` program, and not an interface for other programs.
//! Every operation has one shape: begin, insert or lock to learn the facts, ask the core, write
//! its verdict, commit.

#![doc(hidden)]

pub mod config;
pub mod day;
pub mod erase;
pub mod fixture;
pub mod forward;
pub mod ingress;
pub mod ledger;
pub mod monitor;
pub mod operate;
pub mod provider;
pub mod reconcile;
pub mod rejected;
pub mod replay;
pub mod retention;
pub mod time;
pub mod view;

mod digest;
mod engine;
mod error;
mod json;

pub use engine::Engine;
pub use error::{Error, Result};
pub use hookledger_store::{Delivery, Filter, Location};

/// The program's version, which each delivery records.
pub const PROGRAM: &str = env!("CARGO_PKG_VERSION");
