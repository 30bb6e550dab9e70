//! Asks a provider what is true, compares that with the ledger, and repairs the ledger.

mod recovery;

pub use recovery::{Check, Open, Recovery, RecoveryCounts};
