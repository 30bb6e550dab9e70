//! Asks a provider what is true, compares that with the ledger, and repairs the ledger.
//!
//! A repair is an ordinary delivery whose origin is `fetched`. It is made only where it changes
//! something, so a run can be repeated or interrupted at any point.

mod api;
mod fetched;
mod findings;
mod history;
mod listed;
mod recovery;
mod run;
mod schedule;
mod shopify;
mod stripe;
mod survey;

pub use api::{Access, Answer, ApiError, Page, Providers, SHOPIFY_API_VERSION, Shop, Subject};
pub use findings::Difference;
pub use recovery::{Check, Open, Recovery, RecoveryCounts};
pub use run::{Progress, Reconciled, Request};
pub use schedule::{Settler, Turn};
