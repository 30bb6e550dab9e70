//! Retrying and resolving dead letters, in bounded batches under the current configuration.

use std::collections::HashMap;

use hookledger_core::{JobState, Quarantine, Screening, Verdict};
use hookledger_store::{Delivery, JobRow, Tallies, Tx};
use serde::Serialize;
use serde_json::json;

use super::dead::Batch;
use super::{DeadId, DeadSelection, Operator, Pauses};
use crate::config::{Config, Route};
use crate::forward::{Death, Lanes, Watermarks, create_jobs};
use crate::ledger::{Entry, Reading, count_verdict, record, restate};
use crate::{Engine, Error, Result};

/// What became of the selected dead letters.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct DeadSummary {
    /// Jobs that are pending again, and deliveries that have a verdict now.
    pub retried: usize,
    pub resolved: usize,
    /// A retry could not help these.
    pub unchanged: usize,
    /// The dead letters that are left, selected or not.
    pub left: i64,
}

pub(super) enum JobPlan<'a> {
    Send(&'a Route),
    Resolve(&'static str),
    Leave(&'static str),
}

/// What one transaction did to which dead letters.
#[derive(Default, Serialize)]
struct Changes {
    retried: Vec<DeadId>,
    resolved: Vec<DeadId>,
}

impl Engine {
    /// `progress` is told the size of each batch that is done.
    pub fn retry_dead(
        &self,
        selection: &DeadSelection,
        operator: &Operator,
        progress: impl FnMut(usize),
    ) -> Result<DeadSummary> {
        let config = self.config();
        self.change_dead(selection, operator, "dead retry", progress, |tx, batch, tallies| {
            match batch {
                Batch::Jobs(jobs) => retry_jobs(tx, &config, jobs, tallies),
                Batch::Quarantined(rows) => retry_quarantined(tx, &config, rows, tallies),
            }
        })
    }

    pub fn resolve_dead(
        &self,
        selection: &DeadSelection,
        operator: &Operator,
        progress: impl FnMut(usize),
    ) -> Result<DeadSummary> {
        self.change_dead(selection, operator, "dead resolve", progress, |tx, batch, tallies| {
            let resolved = match batch {
                Batch::Jobs(jobs) => resolve_jobs(tx, jobs, tallies)?,
                Batch::Quarantined(rows) => {
                    resolve_quarantined(tx, rows, &operator.reason, tallies)?
                }
            };
            Ok(Changes { resolved, ..Changes::default() })
        })
    }

    fn change_dead(
        &self,
        selection: &DeadSelection,
        operator: &Operator,
        action: &str,
        mut progress: impl FnMut(usize),
        change: impl Fn(&mut Tx<'_>, &Batch, &mut Tallies) -> Result<Changes>,
    ) -> Result<DeadSummary> {
        let mut summary = DeadSummary::default();
        self.dead_batches(selection, |batch| {
            let size = match &batch {
                Batch::Jobs(jobs) => jobs.len(),
                Batch::Quarantined(rows) => rows.len(),
            };
            let changes = self.store.write(|tx| {
                let mut tallies = Tallies::default();
                let changes = change(tx, &batch, &mut tallies)?;
                let subject = match [&changes.retried[..], &changes.resolved].concat().as_slice() {
                    [only] => only.to_string(),
                    all => format!("{} of {size} dead letters", all.len()),
                };
                operator.audit(tx, action, &subject, &json!(changes))?;
                tx.add_tallies(tallies)?;
                Ok::<_, Error>(changes)
            })?;
            summary.retried += changes.retried.len();
            summary.resolved += changes.resolved.len();
            summary.unchanged += size - changes.retried.len() - changes.resolved.len();
            progress(size);
            Ok::<_, Error>(())
        })?;
        let status = self.status(&Default::default())?;
        summary.left = status.jobs["dead"] + status.deliveries["quarantined"];
        Ok(summary)
    }
}

/// What a retry does with each of `jobs`.
pub(super) fn plan_jobs<'a>(
    tx: &mut Tx<'_>,
    config: &'a Config,
    jobs: &[JobRow],
) -> Result<Vec<JobPlan<'a>>> {
    let ids: Vec<_> = jobs.iter().map(|job| job.delivery).collect();
    let deliveries: HashMap<_, _> =
        tx.processed(&ids)?.into_iter().map(|it| (it.arrival.id, it)).collect();
    let siblings = tx.jobs_of_deliveries(&ids)?;
    let objects = deliveries.values().filter_map(|it| it.outcome.object);
    let watermarks = Watermarks::read(tx, &objects.collect::<Vec<_>>())?;
    let plan = |job: &JobRow| {
        let delivery = deliveries.get(&job.delivery);
        let route = config.routes.get(&job.route);
        let route =
            route.filter(|route| delivery.is_some_and(|it| it.arrival.source == route.source));
        let was_replayed = siblings.iter().any(|other| {
            (other.delivery, &other.route) == (job.delivery, &job.route)
                && other.id > job.id
                && other.life.state == JobState::Delivered
        });
        let is_overtaken = delivery.is_some_and(|Delivery { outcome, .. }| {
            let mirrored = route.map_or(job.mirrored, |route| route.mirrors(outcome));
            watermarks.overtake(&JobRow { mirrored, ..job.clone() }, outcome.rank)
        });
        match route {
            _ if was_replayed => JobPlan::Resolve("a replay has delivered it since"),
            _ if is_overtaken => JobPlan::Resolve("its route has been given a newer event"),
            _ if job.class.as_deref() == Some(Death::Damaged.as_str()) => {
                JobPlan::Leave("its body is damaged")
            }
            Some(route) => JobPlan::Send(route),
            None => JobPlan::Leave("its route is not configured"),
        }
    };
    Ok(jobs.iter().map(plan).collect())
}

/// What a retry does with a quarantined delivery, and the object that it would name.
pub(super) fn plan_quarantined(
    tx: &mut Tx<'_>,
    config: &Config,
    row: &Delivery,
) -> Result<(String, Option<String>)> {
    let Entry { arrival, reading } = reread(tx, config, row)?;
    let keys: Vec<_> = [reading.delivery_key, reading.event_key].into_iter().flatten().collect();
    let routes = config.routes_for(&arrival.source, &arrival.topic);
    let routes: Vec<_> =
        routes.map(|route| format!(" and send it to {} ({})", route.url, route.name)).collect();
    let would = match (reading.screening, tx.key_holders(&keys)?.values().min()) {
        (Screening::Quarantine(class), _) => format!("leave it: it is still {class}"),
        _ if Pauses::read(tx)?.holder(&arrival, None).is_some() => "leave it: it is paused".into(),
        (Screening::Ignore, _) => "keep it as ignored".into(),
        (Screening::Pass, Some(holder)) => format!("close it as a duplicate of delivery {holder}"),
        (Screening::Pass, None) => format!("record it{}", routes.concat()),
    };
    Ok((would, reading.object.map(|named| format!("{}/{}", named.kind, named.id))))
}

fn reread(tx: &mut Tx<'_>, config: &Config, Delivery { arrival, .. }: &Delivery) -> Result<Entry> {
    let payload = tx.payloads(&[arrival.id])?.pop();
    Ok(Entry::new(arrival.clone(), Reading::of(config, arrival, payload.as_ref())))
}

fn retry_jobs(
    tx: &mut Tx<'_>,
    config: &Config,
    jobs: &[JobRow],
    tallies: &mut Tallies,
) -> Result<Changes> {
    let (mut lanes, jobs) = Lanes::of_jobs(tx, jobs, tallies)?;
    let (now_ms, mut changes) = (lanes.now_ms, Changes::default());
    for (plan, job) in plan_jobs(tx, config, &jobs)?.into_iter().zip(jobs) {
        let (id, lane) = (DeadId::Job(job.id), job.lane);
        match plan {
            JobPlan::Send(_) => {
                if let Some(job) = lanes.step(job, |life| life.requeue(now_ms)) {
                    job.class = None;
                    changes.retried.push(id);
                    // The operator says that the app is back, so nothing waits for a probe.
                    lanes.get(lane).into_iter().for_each(|lane| lane.pace.probe_now());
                    lanes.wake(lane);
                }
            }
            JobPlan::Resolve(_) => {
                changes.resolved.extend(lanes.step(job, |life| life.resolve()).map(|_| id))
            }
            JobPlan::Leave(_) => {}
        }
    }
    lanes.save(tx)?;
    Ok(changes)
}

fn retry_quarantined(
    tx: &mut Tx<'_>,
    config: &Config,
    rows: &[Delivery],
    tallies: &mut Tallies,
) -> Result<Changes> {
    let (now_ms, pauses, mut entries) = (tx.now_ms()?, Pauses::read(tx)?, Vec::new());
    for row in lock_quarantined(tx, rows)? {
        let entry = reread(tx, config, &row)?;
        let is_as_before =
            row.outcome.class.map(Screening::Quarantine) == Some(entry.reading.screening);
        if !is_as_before && pauses.holder(&entry.arrival, None).is_none() {
            take_back(tx, &row, now_ms, tallies)?;
            entries.push(entry);
        }
    }
    let deliveries = record(tx, config, entries, now_ms, tallies)?;
    create_jobs(tx, config, &deliveries, now_ms, tallies)?;
    let mut changes = Changes::default();
    for Delivery { arrival, outcome } in deliveries {
        match outcome.verdict {
            Verdict::Quarantined => {}
            verdict if verdict.is_duplicate() => {
                changes.resolved.push(DeadId::Delivery(arrival.id))
            }
            _ => changes.retried.push(DeadId::Delivery(arrival.id)),
        }
    }
    Ok(changes)
}

/// Undoes the little that a delivery without a key left behind, before it is classified afresh.
pub(crate) fn take_back(
    tx: &mut Tx<'_>,
    row: &Delivery,
    now_ms: i64,
    tallies: &mut Tallies,
) -> Result<()> {
    count_verdict(tallies, row, -1);
    let unsettled = row.outcome.object.filter(|_| row.outcome.class == Some(Quarantine::NoVersion));
    let keys: Vec<_> =
        tx.objects_by_id(unsettled.as_slice())?.iter().map(|object| object.key).collect();
    for mut object in tx.lock_objects(&keys)? {
        object.state.forget_unreadable();
        restate(&mut object, now_ms);
        tx.update_objects(&[&object])?;
    }
    Ok(())
}

fn resolve_jobs(tx: &mut Tx<'_>, jobs: &[JobRow], tallies: &mut Tallies) -> Result<Vec<DeadId>> {
    let (mut lanes, jobs) = Lanes::of_jobs(tx, jobs, tallies)?;
    let resolved = jobs
        .into_iter()
        .filter_map(|job| Some(DeadId::Job(lanes.step(job, |life| life.resolve())?.id)));
    let resolved = resolved.collect();
    lanes.save(tx)?;
    Ok(resolved)
}

fn resolve_quarantined(
    tx: &mut Tx<'_>,
    rows: &[Delivery],
    reason: &str,
    tallies: &mut Tallies,
) -> Result<Vec<DeadId>> {
    let mut rows = lock_quarantined(tx, rows)?;
    for row in &mut rows {
        count_verdict(tallies, row, -1);
        (row.outcome.verdict, row.outcome.detail) = (Verdict::Resolved, Some(reason.to_owned()));
        count_verdict(tallies, row, 1);
    }
    tx.put_deliveries(&rows)?;
    Ok(rows.iter().map(|row| DeadId::Delivery(row.arrival.id)).collect())
}

/// Those of `rows` that are still quarantined.
fn lock_quarantined(tx: &mut Tx<'_>, rows: &[Delivery]) -> Result<Vec<Delivery>> {
    let mut rows = tx.lock_processed(&rows.iter().map(|row| row.arrival.id).collect::<Vec<_>>())?;
    rows.retain(|row| row.outcome.verdict == Verdict::Quarantined);
    Ok(rows)
}
