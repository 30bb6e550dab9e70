//! Retention: bodies go first, and deliveries with their keys later. Object state never goes.

mod prune;
mod sweep;
mod warnings;

use std::collections::HashSet;

use hookledger_core::{JobState, Verdict};
use hookledger_store::{Delivery, Filter, JobRow, Tx};

pub use prune::Pruned;
pub use sweep::Sweeper;

use crate::Result;
use crate::config::Retention;

/// One transaction ends at either bound, so that it holds up ingress no longer than processing does.
pub(crate) const BATCH_ROWS: usize = 256;
const BATCH_BYTES: i64 = 4 << 20;

/// The counts by the minute feed the chart and the alerts, so they stay for at least this long.
const SHORTEST_TRAFFIC_MS: i64 = 7 * 86_400_000;

/// What was received before these moments is old enough to go.
#[derive(Clone, Copy)]
struct Cutoffs {
    now_ms: i64,
    bodies_ms: i64,
    keys_ms: i64,
}

impl Cutoffs {
    fn new(retention: &Retention, now_ms: i64) -> Self {
        let bodies_ms = now_ms.saturating_sub(retention.bodies.ms);
        Self { now_ms, bodies_ms, keys_ms: now_ms.saturating_sub(retention.keys.ms).min(bodies_ms) }
    }

    fn traffic_minute(&self) -> i64 {
        self.keys_ms.min(self.now_ms - SHORTEST_TRAFFIC_MS) / 60_000
    }
}

/// Cuts `rows` into runs whose bodies one transaction may read or overwrite.
pub(crate) fn batches(rows: &[Delivery]) -> impl Iterator<Item = &[Delivery]> {
    let mut bytes = 0;
    rows.split_inclusive(move |row| {
        bytes += row.arrival.length;
        let is_full = bytes >= BATCH_BYTES;
        bytes = if is_full { 0 } else { bytes };
        is_full
    })
}

pub(crate) fn ids(rows: &[Delivery]) -> Vec<i64> {
    rows.iter().map(|row| row.arrival.id).collect()
}

/// Whether a job may yet be sent.
pub(crate) fn is_open(job: &JobRow) -> bool {
    matches!(job.life.state, JobState::Pending | JobState::Dead)
}

/// The deliveries among `rows` that must stay however old they are.
fn unresolved(tx: &mut Tx<'_>, rows: &[Delivery]) -> Result<HashSet<i64>> {
    if rows.is_empty() {
        return Ok(HashSet::new());
    }
    let listed = Filter { ids: ids(rows), ..Filter::default() };
    let objects =
        tx.objects_by_id(&rows.iter().filter_map(|row| row.outcome.object).collect::<Vec<_>>())?;
    let unsettled: HashSet<_> = objects.iter().filter(|it| it.unsettled).map(|it| it.id).collect();
    let undecided = rows.iter().filter(|Delivery { outcome, .. }| {
        matches!(outcome.verdict, Verdict::Queued | Verdict::Quarantined)
            || outcome.object.is_some_and(|object| unsettled.contains(&object))
    });
    let mut found: HashSet<_> = undecided.map(|row| row.arrival.id).collect();
    found.extend(
        tx.jobs_of_deliveries(&listed.ids)?
            .iter()
            .filter(|job| is_open(job))
            .map(|job| job.delivery),
    );
    found.extend(tx.erasure_requests(false, &listed)?.iter().map(|request| request.id));
    Ok(found)
}
