//! Retention inside a server, in steps whose cost depends neither on the size of the database nor
//! on how many old rows must stay.

use hookledger_store::{Delivery, Filter, Tx};

use super::prune::Mode;
use super::{BATCH_ROWS, Cutoffs, Pruned};
use crate::{Engine, Result};

/// A delivery may be dated this far after a step began, and still be merely new.
const CLOCK_SKEW_MS: i64 = 60_000;

/// How far one node has come. It may be lost at any time, and nodes need not agree on it.
#[derive(Default)]
pub struct Sweeper {
    bodies: Walk,
    records: Walk,
    /// An erased body may still be in the WAL.
    wal_is_due: bool,
}

/// Two places among the deliveries' ids. `front` follows the cutoff and never goes back.
/// `behind` goes round and round the rows that `front` had to leave.
#[derive(Default)]
struct Walk {
    front: i64,
    behind: i64,
}

/// Reads the first batch of deliveries between two ids.
type Next = fn(&mut Tx<'_>, i64, i64) -> Result<Vec<Delivery>>;

impl Engine {
    /// Takes one step, and returns whether the next should follow at once.
    pub fn sweep(&self, sweeper: &mut Sweeper) -> Result<bool> {
        let cutoffs = self.cutoffs()?;
        let mut pruned = self.prune_rejected(&Filter::default(), cutoffs, Mode::Sweep)?;
        let mut has_more = self.prune_traffic(cutoffs)?;
        for (walk, next, cutoff_ms) in [
            (&mut sweeper.bodies, next_bodies as Next, cutoffs.bodies_ms),
            (&mut sweeper.records, next_records, cutoffs.keys_ms),
        ] {
            let revisited = self.revisit(walk, next, cutoffs)?;
            has_more |= !revisited.is_empty();
            pruned += revisited;

            let mut rows = self.store.read(|tx| next(tx, walk.front, i64::MAX))?;
            // A row dated in the future, by a clock that was wrong, must not stop the walk.
            let young = cutoff_ms..=cutoffs.now_ms + CLOCK_SKEW_MS;
            rows.truncate(
                rows.iter().take_while(|row| !young.contains(&row.arrival.received_ms)).count(),
            );
            has_more |= rows.len() == BATCH_ROWS;
            let front = rows.last().map_or(walk.front, |row| row.arrival.id);
            pruned += self.prune_deliveries(rows, cutoffs, Mode::Sweep)?;
            walk.front = front;
        }
        if !pruned.is_empty() {
            let Pruned { bodies, deliveries, rejected, .. } = pruned;
            tracing::debug!(bodies, deliveries, rejected, "pruned");
        }
        sweeper.wal_is_due |= self.erase_forwarded_requests()?;
        sweeper.wal_is_due = sweeper.wal_is_due && !self.store.empty_wal()?;
        Ok(has_more)
    }

    fn revisit(&self, walk: &mut Walk, next: Next, cutoffs: Cutoffs) -> Result<Pruned> {
        let rows = self.store.read(|tx| next(tx, walk.behind, walk.front + 1))?;
        walk.behind = rows.get(BATCH_ROWS - 1).map_or(0, |last| last.arrival.id);
        self.prune_deliveries(rows, cutoffs, Mode::Sweep)
    }
}

fn next_bodies(tx: &mut Tx<'_>, after: i64, before: i64) -> Result<Vec<Delivery>> {
    let ids = tx.next_with_bodies(after, before, BATCH_ROWS as u32)?;
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    Ok(tx.deliveries(&Filter { ids, oldest_first: true, ..Filter::default() })?)
}

fn next_records(tx: &mut Tx<'_>, after: i64, before: i64) -> Result<Vec<Delivery>> {
    let (after, before, limit) = (Some(after), Some(before), Some(BATCH_ROWS));
    Ok(tx.deliveries(&Filter { after, before, limit, oldest_first: true, ..Filter::default() })?)
}
