//! The record of one reconciliation. The field names are the JSON contract.

use hookledger_store::{Filter, RecoveryRow};
use serde::{Deserialize, Serialize};

use crate::time::Time;
use crate::{Engine, Error, Result};

/// How many records one transaction of a list reads.
const PAGE: usize = 20;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Recovery {
    /// A preview has none, and is not stored.
    pub id: Option<i64>,
    pub source: String,
    /// `None` stands for every tenant.
    pub tenant: Option<String>,
    pub since: Time,
    pub until: Time,
    pub started_at: Time,
    /// `None` while it runs, and for good if its process was killed.
    pub ended_at: Option<Time>,
    /// It ended with nothing open.
    pub finished: bool,
    pub actor: Option<String>,
    pub reason: Option<String>,
    /// The record whose work this run took up.
    pub resumes: Option<i64>,
    pub counts: RecoveryCounts,
    pub checks: Vec<Check>,
    /// The first thousand things that need a person, of `counts.open`.
    pub open: Vec<Open>,
    pub warnings: Vec<String>,
}

/// The first six count objects, each once, as they stood before any repair.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct RecoveryCounts {
    pub in_step: u64,
    pub missing: u64,
    pub behind: u64,
    pub ahead: u64,
    pub unsettled: u64,
    pub unchecked: u64,
    /// Stripe events that never arrived.
    pub missed_events: u64,
    /// The deliveries that the run made.
    pub repairs: u64,
    pub open: u64,
}

/// One listing of one tenant's objects or events.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Check {
    pub tenant: String,
    /// `orders`, `products` or `events`.
    pub subject: String,
    /// The API that answered.
    pub api: String,
    pub query: String,
    pub queried_at: Time,
    /// All before this time has been compared, so a resumed run starts here.
    pub reached: Time,
    pub done: bool,
}

/// Something that could not be checked or repaired.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Open {
    pub tenant: String,
    /// A listing such as `orders`, or one object such as `order/7`.
    pub subject: String,
    pub problem: String,
    pub next_step: String,
    pub owner: Option<String>,
}

impl Engine {
    /// The records that match the filter's ids, source and period, newest first.
    pub fn list_recoveries<E: From<Error>>(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(Recovery) -> Result<(), E>,
    ) -> Result<usize, E> {
        let visit = |rows: Vec<RecoveryRow>| {
            rows.iter().try_for_each(|row| {
                let corrupt = |_| Error::Store(hookledger_store::Error::Corrupt);
                visit(serde_json::from_str(&row.record).map_err(corrupt)?)
            })
        };
        self.pages(filter, PAGE, |tx, page| Ok(tx.recoveries(page)?), |row| row.id, visit)
    }
}
