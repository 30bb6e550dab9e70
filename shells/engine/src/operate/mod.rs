//! What operators do. Who, when and why are committed with each change.

mod dead;
mod discard;
mod pause;
mod reload;
mod retry;
mod settle;
mod transfer;

use hookledger_store::{AuditEntry, Tx};
use serde_json::Value;

pub use dead::{DeadId, DeadLetter, DeadSelection};
pub use discard::Discarded;
pub(crate) use pause::Pauses;
pub use retry::DeadSummary;
pub(crate) use retry::take_back;
pub(crate) use settle::confirm;
pub use settle::{Settled, Settlement};
pub use transfer::CopiedLine;

use crate::{Error, Result};

/// Who is acting, and why.
#[derive(Clone, Debug)]
pub struct Operator {
    pub actor: String,
    pub reason: String,
}

impl Operator {
    pub fn new(actor: &str, reason: &str) -> Result<Self> {
        match reason.trim() {
            "" => Err(Error::Invalid("a reason is required; say why in a few words".into())),
            reason => Ok(Self { actor: actor.to_owned(), reason: reason.to_owned() }),
        }
    }

    /// Writes the audit entry for a change in the same transaction, and returns its id.
    pub(crate) fn audit(
        &self,
        tx: &mut Tx<'_>,
        action: &str,
        subject: &str,
        detail: &Value,
    ) -> Result<i64> {
        let entry = AuditEntry {
            id: 0,
            at_ms: tx.now_ms()?,
            actor: self.actor.clone(),
            action: action.to_owned(),
            subject: subject.to_owned(),
            reason: self.reason.clone(),
            detail: detail.to_string(),
        };
        Ok(tx.add_audit(entry)?)
    }
}
