//! What the CLI and the console show. The field names are the JSON contract.

mod advice;
mod browse;
mod check;
mod deliveries;
mod filter;
mod lines;
mod objects;
mod status;
mod story;
mod subscriptions;
mod tail;

use hookledger_store::{Filter, Tx};

pub(crate) use advice::quarantine_advice;
pub use browse::Page;
pub use deliveries::DeliveryDetail;
pub use filter::FilterText;
pub use lines::{
    AttemptLine, AuditLine, DeliveryLine, JobLine, ObjectLine, PauseLine, VersionText,
};
pub use objects::ObjectDetail;
pub(crate) use objects::object_names;
pub(crate) use status::key_uses;
pub use status::{Counts, FailingRoute, KeyUse, QueueStatus, Status};
pub use story::Step;
pub use subscriptions::SubscriptionLine;
pub(crate) use subscriptions::silent_subscriptions;
pub use tail::{Tail, TailLine};

use crate::{Engine, Error, Result};

/// How many rows one transaction of a list reads.
pub(crate) const PAGE: usize = 1000;

impl Engine {
    /// Walks the rows that match `filter` a page at a time, so that neither memory nor any
    /// transaction grows with the list. Returns how many there were.
    pub(crate) fn pages<R, E: From<Error>>(
        &self,
        filter: &Filter,
        page_size: usize,
        read: impl Fn(&mut Tx<'_>, &Filter) -> Result<Vec<R>>,
        id_of: impl Fn(&R) -> i64,
        mut visit: impl FnMut(Vec<R>) -> Result<(), E>,
    ) -> Result<usize, E> {
        let (mut page, mut seen) = (filter.clone(), 0);
        loop {
            let wanted = filter.limit.map_or(page_size, |limit| page_size.min(limit - seen));
            page.limit = Some(wanted);
            let rows = self.store.read(|tx| read(tx, &page))?;
            let (Some(last), count) = (rows.last().map(&id_of), rows.len()) else {
                return Ok(seen);
            };
            *(if filter.oldest_first { &mut page.after } else { &mut page.before }) = Some(last);
            seen += count;
            visit(rows)?;
            if count < wanted {
                return Ok(seen);
            }
        }
    }

    /// Verdicts and refusals by source and minute, from `minute` on.
    pub fn traffic_since(&self, minute: i64) -> Result<Vec<hookledger_store::Traffic>> {
        Ok(self.store.read(|tx| tx.traffic_since(minute))?)
    }

    pub fn list_audit<E: From<Error>>(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(AuditLine) -> Result<(), E>,
    ) -> Result<usize, E> {
        let visit = |rows: Vec<_>| rows.into_iter().map(AuditLine::from).try_for_each(&mut visit);
        self.pages(filter, PAGE, |tx, page| Ok(tx.audit(page)?), |entry| entry.id, visit)
    }
}
