//! From the queue to the ledger: read each delivery, learn what is known, record the verdict.

mod fetched;
mod object;
mod process;
mod reading;
mod record;

pub(crate) use fetched::{MAPPED_AS, RECONCILED};
pub(crate) use object::restate;
pub use process::{Cursor, Processed};
pub(crate) use process::{count_evidence, ingest, record_unsent};
pub(crate) use reading::{Named, Reading, is_form, is_intact};
pub(crate) use record::{Entry, count_verdict, record};
