//! The counts, the queue's age and the keys in use, from one snapshot.

use std::ops::Index;

use hookledger_core::{JobState, Reason, Verdict};
use hookledger_store::{Backlog, Family, Filter, Location, Tally, Tx};
use serde::{Serialize, Serializer};

use super::PauseLine;
use crate::config::{Config, NamedKey};
use crate::monitor::{Alert, health};
use crate::time::Time;
use crate::{Engine, Result};

/// Delivery and job counts are lifetime totals.
#[derive(Debug, Serialize)]
pub struct Status {
    pub deliveries: Counts,
    pub rejected: Counts,
    pub jobs: Counts,
    pub queue: QueueStatus,
    pub unsettled: i64,
    /// Requests for erasure that nobody has acted on.
    pub erasure_requests: Vec<crate::erase::OpenRequest>,
    pub keys: Vec<KeyUse>,
    pub pauses: Vec<PauseLine>,
    pub failing: Vec<FailingRoute>,
    pub alerts: Vec<Alert>,
}

/// Counts by name, in a fixed order.
#[derive(Debug)]
pub struct Counts(pub Vec<(&'static str, i64)>);

#[derive(Debug, Serialize)]
pub struct QueueStatus {
    /// The age of the oldest delivery that waits for its verdict.
    pub oldest_age_ms: Option<i64>,
    /// The queued deliveries that a pause holds.
    pub held: i64,
}

#[derive(Debug, Serialize)]
pub struct KeyUse {
    pub source: String,
    /// Set for a tenant's own key.
    pub tenant: Option<String>,
    pub name: String,
    pub expires_at: Option<Time>,
    pub expired: bool,
    pub deliveries: i64,
    pub last_used_at: Option<Time>,
}

/// A route whose latest attempts for a tenant failed.
#[derive(Debug, Serialize)]
pub struct FailingRoute {
    pub route: String,
    pub source: String,
    pub tenant: String,
    /// It gets only probes.
    pub down: bool,
}

impl Engine {
    /// The status of the filter's source and tenant, or of all. Refusals have no tenant.
    pub fn status(&self, scope: &Filter) -> Result<Status> {
        let config = self.config();
        self.store.read(|tx| status(tx, &config, self.store.location(), scope))
    }
}

fn status(tx: &mut Tx<'_>, config: &Config, location: &Location, scope: &Filter) -> Result<Status> {
    let in_scope = |source: &str, tenant: &str| {
        scope.source.as_ref().is_none_or(|wanted| wanted == source)
            && scope.tenant.as_ref().is_none_or(|wanted| wanted == tenant || tenant.is_empty())
    };
    let now_ms = tx.now_ms()?;
    let mut tallies = |family| {
        let all = tx.tallies(family)?.into_iter();
        Ok::<Vec<_>, crate::Error>(
            all.filter(|tally| in_scope(&tally.source, &tally.tenant)).collect(),
        )
    };
    let mut deliveries =
        Counts::of(Verdict::ALL.iter().map(|it| it.as_str()), &tallies(Family::Delivery)?);
    let rejected =
        Counts::of(Reason::ALL.iter().map(|it| it.as_str()), &tallies(Family::Rejected)?);
    let jobs = Counts::of(JobState::ALL.iter().map(|it| it.as_str()), &tallies(Family::Job)?);
    let key_tallies = tallies(Family::Key)?;

    let mut backlog = tx.backlog()?;
    let alerts = health(tx, config, location, &backlog, scope)?.alerts;
    backlog.retain(|group| in_scope(&group.source, &group.tenant));
    for (_, queued) in deliveries.0.iter_mut().filter(|(name, _)| *name == Verdict::Queued.as_str())
    {
        *queued = backlog.iter().map(|group| group.count).sum();
    }
    deliveries.0.insert(0, ("accepted", deliveries.0.iter().map(|(_, count)| count).sum()));

    let mut keys = key_uses(config, &key_tallies, &backlog, now_ms);
    keys.retain(|key| in_scope(&key.source, key.tenant.as_deref().unwrap_or_default()));
    let unsettled =
        tx.count_unsettled()?.into_iter().filter(|(source, tenant, _)| in_scope(source, tenant));
    let failing = tx
        .failing_lanes()?
        .into_iter()
        .filter(|lane| lane.due_ms.is_some() && in_scope(&lane.source, &lane.tenant));
    Ok(Status {
        alerts,
        deliveries,
        rejected,
        jobs,
        queue: QueueStatus {
            oldest_age_ms: backlog.iter().map(|group| (now_ms - group.oldest_ms).max(0)).max(),
            held: backlog.iter().filter(|group| group.held_by != 0).map(|group| group.count).sum(),
        },
        unsettled: unsettled.map(|(.., count)| count).sum(),
        erasure_requests: crate::erase::open_requests(tx, scope)?,
        keys,
        pauses: tx.pauses()?.into_iter().map(Into::into).collect(),
        failing: failing
            .map(|lane| FailingRoute {
                down: lane.pace.is_down(),
                route: lane.route,
                source: lane.source,
                tenant: lane.tenant,
            })
            .collect(),
    })
}

/// Every configured key, with what it has verified, queued deliveries included.
pub(crate) fn key_uses(
    config: &Config,
    tallies: &[Tally],
    backlog: &[Backlog],
    now_ms: i64,
) -> Vec<KeyUse> {
    let mut used = std::collections::HashMap::<[&str; 3], (i64, i64)>::new();
    let processed =
        tallies.iter().map(|it| ([&*it.source, &it.tenant, &it.name], it.count, it.last_ms));
    let queued = backlog.iter().filter_map(|it| {
        let tenant = if it.key_is_tenants { &*it.tenant } else { "" };
        Some(([&*it.source, tenant, it.key_name.as_ref()?], it.count, it.newest_ms))
    });
    for (key, count, last_ms) in processed.chain(queued) {
        let total = used.entry(key).or_default();
        *total = (total.0 + count, total.1.max(last_ms));
    }
    let describe = |source: &str, tenant: Option<&String>, key: &NamedKey| {
        let total = used.get(&[source, tenant.map_or("", |tenant| tenant), &key.name]).copied();
        let expires_ms = key.expires_s.map(|seconds| seconds as i64 * 1000);
        KeyUse {
            source: source.to_owned(),
            tenant: tenant.cloned(),
            name: key.name.clone(),
            expires_at: expires_ms.map(Time),
            expired: expires_ms.is_some_and(|expires_ms| expires_ms <= now_ms),
            deliveries: total.map_or(0, |(count, _)| count),
            last_used_at: total.map(|(_, last_ms)| Time(last_ms)),
        }
    };
    let mut keys = Vec::new();
    for source in config.sources.values() {
        keys.extend(source.secrets.iter().map(|key| describe(&source.name, None, key)));
        for (name, tenant) in &source.tenants {
            keys.extend(tenant.secrets.iter().map(|key| describe(&source.name, Some(name), key)));
        }
    }
    keys
}

impl Counts {
    fn of(names: impl Iterator<Item = &'static str>, tallies: &[Tally]) -> Self {
        let sum =
            |name| tallies.iter().filter(|tally| tally.name == name).map(|tally| tally.count).sum();
        Self(names.map(|name| (name, sum(name))).collect())
    }
}

impl Index<&str> for Counts {
    type Output = i64;

    fn index(&self, name: &str) -> &i64 {
        self.0.iter().find(|(known, _)| *known == name).map_or(&0, |(_, count)| count)
    }
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}
