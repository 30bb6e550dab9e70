//! Refused requests, as operators see them: listed, explained and verified again.

mod explain;
mod readmit;
mod suspects;

use bytes::Bytes;
use hookledger_store::{Family, Filter, Rejection, Tx};
use serde::Serialize;

pub use explain::{Explanation, Finding};
pub use readmit::Readmission;

use crate::provider::StoredHeaders;
use crate::time::Time;
use crate::view::PAGE;
use crate::{Engine, Error, Result};

#[derive(Clone, Debug, Serialize)]
pub struct RejectedLine {
    pub id: i64,
    pub source: String,
    /// As the request claimed it. Nothing has verified it.
    pub tenant: String,
    pub reason: &'static str,
    /// What the receiver noted at the time.
    pub cause: String,
    pub received_at: Time,
    /// The delivery that it became.
    pub readmitted_as: Option<i64>,
}

/// The refused requests of one source that gave way to newer ones.
#[derive(Clone, Debug, Serialize)]
pub struct Overflow {
    pub source: String,
    pub count: i64,
    pub last_at: Time,
}

impl Engine {
    pub fn list_rejected<E: From<Error>>(
        &self,
        filter: &Filter,
        mut visit: impl FnMut(RejectedLine) -> Result<(), E>,
    ) -> Result<usize, E> {
        let visit =
            |rows: Vec<_>| rows.into_iter().map(RejectedLine::from).try_for_each(&mut visit);
        self.pages(filter, PAGE, |tx, page| Ok(tx.rejections(page)?), |row| row.id, visit)
    }

    pub fn rejected_overflow(&self, source: Option<&str>) -> Result<Vec<Overflow>> {
        let tallies = self.store.read(|tx| tx.tallies(Family::Overflow))?.into_iter();
        let wanted = tallies.filter(|tally| source.is_none_or(|source| source == tally.source));
        Ok(wanted
            .map(|it| Overflow { source: it.source, count: it.count, last_at: Time(it.last_ms) })
            .collect())
    }
}

impl From<Rejection> for RejectedLine {
    fn from(row: Rejection) -> Self {
        Self {
            id: row.id,
            source: row.source,
            tenant: row.tenant,
            reason: row.reason.as_str(),
            cause: row.cause,
            received_at: Time(row.received_ms),
            readmitted_as: row.readmitted_as,
        }
    }
}

fn find(tx: &mut Tx<'_>, id: i64) -> Result<Rejection> {
    tx.rejections(&Filter { ids: vec![id], ..Filter::default() })?.pop().ok_or_else(|| {
        Error::NotFound(format!("no refused request {id} is kept; see `hookledger rejected list`"))
    })
}

/// What is kept of a request: its headers, and its body if that arrived whole.
fn kept(tx: &mut Tx<'_>, id: i64) -> Result<(StoredHeaders, Option<Bytes>)> {
    let request = tx.rejected_request(id)?;
    Ok(request.map(|it| (StoredHeaders(it.headers), it.body)).unwrap_or_default())
}
