//! Removes what is past its retention. The command and the server's sweep both come here.

use std::ops::AddAssign;

use hookledger_store::{Delivery, Filter, Tx};
use serde::Serialize;
use serde_json::json;

use super::{BATCH_ROWS, Cutoffs, batches, ids, unresolved};
use crate::operate::Operator;
use crate::{Engine, Error, Result};

/// The most minutes of traffic that one transaction removes.
const BATCH_MINUTES: i64 = 60;

/// What was removed, or would be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Pruned {
    pub bodies: usize,
    pub body_bytes: i64,
    /// Each with its keys, jobs and attempts.
    pub deliveries: usize,
    pub rejected: usize,
    /// Old enough, but unresolved.
    pub kept: usize,
}

impl Pruned {
    pub(super) fn is_empty(&self) -> bool {
        self.bodies + self.deliveries + self.rejected == 0
    }
}

impl AddAssign for Pruned {
    fn add_assign(&mut self, more: Self) {
        self.bodies += more.bodies;
        self.body_bytes += more.body_bytes;
        self.deliveries += more.deliveries;
        self.rejected += more.rejected;
        self.kept += more.kept;
    }
}

/// On whose word something is removed.
#[derive(Clone, Copy)]
pub(super) enum Mode<'a> {
    Preview,
    Operator(&'a Operator),
    Sweep,
}

/// What may go of some deliveries.
struct Plan {
    /// Those that lose anything.
    rows: Vec<Delivery>,
    count: Pruned,
}

impl Engine {
    /// Prunes what matches `filter` or, without an operator, only counts it. `progress` is told
    /// how many deliveries were looked at.
    pub fn prune(
        &self,
        filter: &Filter,
        operator: Option<&Operator>,
        mut progress: impl FnMut(usize),
    ) -> Result<Pruned> {
        let mode = operator.map_or(Mode::Preview, Mode::Operator);
        let (cutoffs, mut total) = (self.cutoffs()?, Pruned::default());
        self.pages(
            &Filter { oldest_first: true, ..filter.clone() },
            BATCH_ROWS,
            |tx, page| Ok(tx.deliveries(page)?),
            |row| row.arrival.id,
            |rows| {
                progress(rows.len());
                total += self.prune_deliveries(rows, cutoffs, mode)?;
                Ok::<_, Error>(())
            },
        )?;
        // A refused request has no topic, and its id is not a delivery's.
        if filter.ids.is_empty() && filter.topic.is_none() {
            total += self.prune_rejected(filter, cutoffs, mode)?;
        }
        if let Some(operator) = operator {
            while *filter == Filter::default() && self.prune_traffic(cutoffs)? {}
            if total.is_empty() {
                self.store.write(|tx| operator.audit(tx, "prune", "nothing", &json!(total)))?;
            }
        }
        Ok(total)
    }

    pub(super) fn cutoffs(&self) -> Result<Cutoffs> {
        Ok(Cutoffs::new(&self.config().retention, self.store.read(|tx| tx.now_ms())?))
    }

    pub(super) fn prune_deliveries(
        &self,
        mut rows: Vec<Delivery>,
        cutoffs: Cutoffs,
        mode: Mode<'_>,
    ) -> Result<Pruned> {
        rows.retain(|row| row.arrival.received_ms < cutoffs.bodies_ms);
        if rows.is_empty() {
            return Ok(Pruned::default());
        }
        let seen = self.store.read(|tx| plan(tx, rows.clone(), cutoffs))?;
        if let Mode::Preview = mode {
            return Ok(seen.count);
        }
        let mut total = Pruned { kept: seen.count.kept, ..Pruned::default() };
        for batch in batches(&seen.rows) {
            total += self.store.write(|tx| {
                // Another node may have pruned them since, or an operator replayed them.
                let locked = tx.lock_processed(&ids(batch))?;
                let Plan { mut rows, count } = plan(tx, locked, cutoffs)?;
                tx.delete_bodies(&ids(&rows))?;
                mode.audit(tx, &format!("{} deliveries", rows.len()), count)?;
                let is_expired = |row: &mut Delivery| row.arrival.received_ms < cutoffs.keys_ms;
                let expired: Vec<_> = rows.extract_if(.., is_expired).collect();
                // An answer may quote the body, and erasure finds a customer only through bodies.
                let jobs = tx.jobs_of_deliveries(&ids(&rows))?;
                tx.blank_responses(&jobs.iter().map(|job| job.id).collect::<Vec<_>>())?;
                tx.delete_deliveries(&expired)?;
                Ok::<_, Error>(count)
            })?;
        }
        Ok(total)
    }

    /// Refused requests hold bodies too. Each source keeps only so many, which bounds the work.
    pub(super) fn prune_rejected(
        &self,
        filter: &Filter,
        cutoffs: Cutoffs,
        mode: Mode<'_>,
    ) -> Result<Pruned> {
        let until_ms = Some(filter.until_ms.unwrap_or(i64::MAX).min(cutoffs.bodies_ms));
        let old = Filter { until_ms, ..filter.clone() };
        let mut total = Pruned::default();
        self.pages(
            &old,
            BATCH_ROWS,
            |tx, page| Ok(tx.rejections(page)?),
            |row| row.id,
            |rows| {
                let ids: Vec<_> = rows.iter().map(|row| row.id).collect();
                let count = |rejected| Pruned { rejected, ..Pruned::default() };
                total += match mode {
                    Mode::Preview => count(ids.len()),
                    _ => self.store.write(|tx| {
                        let count = count(tx.delete_rejections(&ids)?);
                        mode.audit(tx, &format!("{} refused requests", count.rejected), count)?;
                        Ok::<_, Error>(count)
                    })?,
                };
                Ok::<_, Error>(())
            },
        )?;
        Ok(total)
    }

    /// Removes the oldest minutes, and returns whether there were any.
    pub(super) fn prune_traffic(&self, cutoffs: Cutoffs) -> Result<bool> {
        let end = cutoffs.traffic_minute();
        let first = self.store.read(|tx| tx.first_traffic_minute())?;
        let Some(first) = first.filter(|first| *first < end) else { return Ok(false) };
        self.store.write(|tx| tx.delete_traffic_before(end.min(first + BATCH_MINUTES)))?;
        Ok(true)
    }
}

impl Mode<'_> {
    fn audit(self, tx: &mut Tx<'_>, subject: &str, count: Pruned) -> Result<()> {
        if let Self::Operator(operator) = self {
            operator.audit(tx, "prune", subject, &json!(count))?;
        }
        Ok(())
    }
}

/// `rows` are older than the cutoff for bodies.
fn plan(tx: &mut Tx<'_>, mut rows: Vec<Delivery>, cutoffs: Cutoffs) -> Result<Plan> {
    let with_bodies = tx.with_bodies(&ids(&rows))?;
    let has_body = |row: &&Delivery| with_bodies.contains(&row.arrival.id);
    let is_expired = |row: &&Delivery| row.arrival.received_ms < cutoffs.keys_ms;
    rows.retain(|row| has_body(&row) || is_expired(&row));
    let kept = unresolved(tx, &rows)?;
    rows.retain(|row| !kept.contains(&row.arrival.id));
    let count = Pruned {
        bodies: rows.iter().filter(has_body).count(),
        body_bytes: rows.iter().filter(has_body).map(|row| row.arrival.length).sum(),
        deliveries: rows.iter().filter(is_expired).count(),
        rejected: 0,
        kept: kept.len(),
    };
    Ok(Plan { rows, count })
}
