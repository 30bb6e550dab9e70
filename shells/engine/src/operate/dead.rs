//! Dead letters as a work list: dead jobs, and quarantined deliveries.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;

use hookledger_core::{Quarantine, Verdict};
use hookledger_store::{Delivery, Filter, JobRow, Tx};
use serde::{Serialize, Serializer};

use super::retry::{JobPlan, plan_jobs, plan_quarantined};
use crate::config::Config;
use crate::forward::Death;
use crate::time::Time;
use crate::view::{object_names, quarantine_advice};
use crate::{Engine, Error, Result};

/// How many dead letters one transaction reads or changes.
pub(super) const BATCH: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeadId {
    Job(i64),
    Delivery(i64),
}

impl fmt::Display for DeadId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Job(id) => write!(f, "job-{id}"),
            Self::Delivery(id) => write!(f, "delivery-{id}"),
        }
    }
}

impl FromStr for DeadId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let id = match text.to_lowercase().split_once('-') {
            Some(("job", number)) => number.parse().ok().map(Self::Job),
            Some(("delivery", number)) => number.parse().ok().map(Self::Delivery),
            _ => None,
        };
        id.ok_or("expected an id from `hookledger dead list`, like job-7 or delivery-7".into())
    }
}

impl Serialize for DeadId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The dead letters that have one of `ids`, if any are given, and match `filter`.
#[derive(Clone, Debug, Default)]
pub struct DeadSelection {
    pub ids: Vec<DeadId>,
    pub filter: Filter,
}

#[derive(Debug, Serialize)]
pub struct DeadLetter {
    pub id: DeadId,
    pub delivery: i64,
    pub source: String,
    pub tenant: String,
    pub topic: String,
    pub route: Option<String>,
    pub class: String,
    pub owner: Option<String>,
    pub last_error: String,
    /// Whether a retry can help without a change to the app or to the bytes.
    pub retryable: bool,
    pub next_step: &'static str,
    pub attempts: i64,
    pub received_at: Time,
    pub event_time: Option<String>,
    pub object: Option<String>,
    /// In a preview, what `dead retry` would do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub would: Option<String>,
}

/// One batch of a selection.
pub(super) enum Batch {
    Jobs(Vec<JobRow>),
    Quarantined(Vec<Delivery>),
}

impl Engine {
    /// Passes `visit` the selected dead letters, oldest first, jobs before deliveries.
    pub fn dead_letters<E: From<Error>>(
        &self,
        selection: &DeadSelection,
        previews_retry: bool,
        mut visit: impl FnMut(DeadLetter) -> Result<(), E>,
    ) -> Result<(), E> {
        let config = self.config();
        self.dead_batches(selection, |batch| {
            let letters = self.store.read(|tx| match &batch {
                Batch::Jobs(jobs) => job_letters(tx, &config, jobs, previews_retry),
                Batch::Quarantined(rows) => quarantine_letters(tx, &config, rows, previews_retry),
            })?;
            letters.into_iter().try_for_each(&mut visit)
        })
    }

    /// Walks a selection once, whatever `visit` does to its rows.
    pub(super) fn dead_batches<E: From<Error>>(
        &self,
        DeadSelection { ids, filter }: &DeadSelection,
        mut visit: impl FnMut(Batch) -> Result<(), E>,
    ) -> Result<(), E> {
        let (mut job_ids, mut delivery_ids) = (Vec::new(), Vec::new());
        for id in ids {
            match *id {
                DeadId::Job(id) => job_ids.push(id),
                DeadId::Delivery(id) => delivery_ids.push(id),
            }
        }
        let mut filter = Filter { oldest_first: true, ..filter.clone() };
        // A quarantined delivery has no job.
        let may_have_jobs = filter.verdict != Some(Verdict::Quarantined);
        if may_have_jobs && (ids.is_empty() || !job_ids.is_empty()) {
            let jobs = Filter { ids: job_ids, ..filter.clone() };
            let seen = self.pages(
                &jobs,
                BATCH,
                |tx, page| Ok(tx.dead_jobs(page)?),
                |job| job.id,
                |jobs| visit(Batch::Jobs(jobs)),
            )?;
            filter.limit = filter.limit.map(|limit| limit - seen);
        }
        let is_wanted = filter.verdict.is_none_or(|verdict| verdict == Verdict::Quarantined);
        if is_wanted && (ids.is_empty() || !delivery_ids.is_empty()) {
            let rows = Filter { ids: delivery_ids, verdict: Some(Verdict::Quarantined), ..filter };
            self.pages(
                &rows,
                BATCH,
                |tx, page| Ok(tx.deliveries(page)?),
                |row| row.arrival.id,
                |rows| visit(Batch::Quarantined(rows)),
            )?;
        }
        Ok(())
    }

    /// Fails on the first of the selection's ids that is no dead letter.
    pub fn check_dead_ids(&self, selection: &DeadSelection) -> Result<()> {
        let mut missing = selection.ids.clone();
        if !missing.is_empty() {
            let by_id = DeadSelection { ids: missing.clone(), filter: Filter::default() };
            self.dead_letters(&by_id, false, |letter| {
                missing.retain(|id| *id != letter.id);
                Ok::<_, Error>(())
            })?;
        }
        match missing.first() {
            Some(id) => Err(Error::NotFound(format!(
                "{id} is not a dead letter; see `hookledger dead list`"
            ))),
            None => Ok(()),
        }
    }
}

fn job_letters(
    tx: &mut Tx<'_>,
    config: &Config,
    jobs: &[JobRow],
    previews: bool,
) -> Result<Vec<DeadLetter>> {
    let deliveries = tx.processed(&jobs.iter().map(|job| job.delivery).collect::<Vec<_>>())?;
    let objects = object_names(tx, &deliveries)?;
    let deliveries: HashMap<_, _> = deliveries.iter().map(|it| (it.arrival.id, it)).collect();
    let plans = plan_jobs(tx, config, jobs)?;
    let letters = jobs.iter().zip(plans).filter_map(|(job, plan)| {
        let death =
            job.class.as_deref().and_then(Death::from_word).unwrap_or(Death::AttemptsExhausted);
        let route = config.routes.get(&job.route);
        Some(DeadLetter {
            id: DeadId::Job(job.id),
            route: Some(job.route.clone()),
            class: death.as_str().into(),
            owner: route.and_then(|route| route.owner.clone()),
            last_error: job.last_error.clone().unwrap_or_default(),
            retryable: !matches!(death, Death::Refused | Death::Damaged),
            next_step: next_step(death),
            attempts: job.life.fence,
            would: previews.then(|| match plan {
                JobPlan::Send(route) => format!("send it to {} ({})", route.url, route.name),
                JobPlan::Resolve(why) => format!("resolve it: {why}"),
                JobPlan::Leave(why) => format!("leave it: {why}"),
            }),
            ..letter(config, deliveries.get(&job.delivery)?, &objects)
        })
    });
    Ok(letters.collect())
}

fn quarantine_letters(
    tx: &mut Tx<'_>,
    config: &Config,
    rows: &[Delivery],
    previews: bool,
) -> Result<Vec<DeadLetter>> {
    let objects = object_names(tx, rows)?;
    let mut letters = Vec::new();
    for row in rows {
        let mut letter = letter(config, row, &objects);
        if previews {
            let (would, object) = plan_quarantined(tx, config, row)?;
            (letter.would, letter.object) = (Some(would), object.or(letter.object));
        }
        letters.push(letter);
    }
    Ok(letters)
}

/// The letter of a quarantined delivery, on which that of a job is built too.
fn letter(config: &Config, delivery: &Delivery, objects: &HashMap<i64, String>) -> DeadLetter {
    let Delivery { arrival, outcome } = delivery;
    let class = outcome.class.unwrap_or(Quarantine::Damaged);
    let (meaning, next_step) = quarantine_advice(class);
    DeadLetter {
        id: DeadId::Delivery(arrival.id),
        delivery: arrival.id,
        source: arrival.source.clone(),
        tenant: arrival.tenant.clone(),
        topic: arrival.topic.clone(),
        route: None,
        class: class.as_str().into(),
        owner: config.sources.get(&arrival.source).and_then(|source| source.owner.clone()),
        last_error: outcome.detail.clone().unwrap_or(meaning.into()),
        retryable: class.retry_can_help(),
        next_step,
        attempts: 0,
        received_at: Time(arrival.received_ms),
        event_time: outcome.event_time.clone(),
        object: outcome.object.and_then(|id| objects.get(&id)).cloned(),
        would: None,
    }
}

fn next_step(death: Death) -> &'static str {
    match death {
        Death::Refused => "The app refused this event. Change the app and retry it, or resolve it.",
        Death::AttemptsExhausted => "Check that the app is up, then retry it.",
        Death::RouteRemoved => "Configure the route again and retry it, or resolve it.",
        Death::NoKey => "Configure a valid secret for its source or tenant, then retry it.",
        Death::Damaged => "Restore the body from a backup or reconcile, then resolve it.",
    }
}
