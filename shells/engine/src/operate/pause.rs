//! Pausing holds work while ingress goes on.
//!
//! Held rows are marked as they come up, and so leave the indexes that workers read. A paused
//! backlog therefore costs the other tenants nothing.

use hookledger_store::{Arrival, Filter, Lane, Pause, Tallies, Tx};
use serde_json::json;

use super::Operator;
use crate::config::Pattern;
use crate::forward::Lanes;
use crate::view::PauseLine;
use crate::{Engine, Error, Result};

const RELEASE_BATCH: u32 = 1000;

/// The pauses in force.
pub(crate) struct Pauses(Vec<(Pause, Option<Pattern>)>);

impl Pauses {
    pub(crate) fn read(tx: &mut Tx<'_>) -> Result<Self> {
        let with_pattern = |pause: Pause| (pause.clone(), pause.topic.map(Pattern::from));
        Ok(Self(tx.pauses()?.into_iter().map(with_pattern).collect()))
    }

    /// The pause that holds a delivery's job on `route` or, without a route, its processing.
    pub(crate) fn holder(&self, arrival: &Arrival, route: Option<&str>) -> Option<i64> {
        let holds = |(pause, topic): &&(Pause, Option<Pattern>)| {
            covers(pause, &arrival.source, &arrival.tenant, route)
                && topic.as_ref().is_none_or(|topic| topic.matches(&arrival.topic))
                && allows(&pause.key_name, arrival.key_name.as_deref())
        };
        self.0.iter().find(holds).map(|(pause, _)| pause.id)
    }

    pub(crate) fn may_hold(&self, lane: &Lane) -> bool {
        self.0.iter().any(|(pause, _)| covers(pause, &lane.source, &lane.tenant, Some(&lane.route)))
    }
}

impl Engine {
    pub fn pauses(&self) -> Result<Vec<PauseLine>> {
        Ok(self.store.read(|tx| tx.pauses())?.into_iter().map(Into::into).collect())
    }

    /// Holds the work that matches the filter's source, tenant, topic, route and key. Pausing the
    /// same thing again changes nothing.
    pub fn pause(&self, scope: &Filter, operator: &Operator) -> Result<PauseLine> {
        let config = self.config();
        scope.source.as_deref().map(|name| config.source(name)).transpose()?;
        scope.route.as_deref().map(|name| config.route(name)).transpose()?;
        self.store.write(|tx| {
            tx.exclude("pauses")?;
            let mut pause = Pause {
                id: 0,
                source: scope.source.clone(),
                tenant: scope.tenant.clone(),
                topic: scope.topic.clone(),
                route: scope.route.clone(),
                key_name: scope.key.clone(),
                since_ms: tx.now_ms()?,
                actor: operator.actor.clone(),
                reason: operator.reason.clone(),
            };
            let scope = PauseLine::from(pause.clone()).scope;
            if let Some(same) =
                tx.pauses()?.into_iter().map(PauseLine::from).find(|it| it.scope == scope)
            {
                return Ok(same);
            }
            pause.id = operator.audit(tx, "pause", &scope, &json!({}))?;
            tx.add_pause(&pause)?;
            Ok(pause.into())
        })
    }

    /// Ends the pauses that the filter names by id or by their fields; an empty filter ends all.
    pub fn resume(&self, which: &Filter, operator: &Operator) -> Result<Vec<PauseLine>> {
        let ended = self.store.write(|tx| {
            tx.exclude("pauses")?;
            let (ended, others): (Vec<_>, Vec<_>) = tx.pauses()?.into_iter().partition(|pause| {
                (which.ids.is_empty() || which.ids.contains(&pause.id))
                    && allows(&which.source, pause.source.as_deref())
                    && allows(&which.tenant, pause.tenant.as_deref())
                    && allows(&which.topic, pause.topic.as_deref())
                    && allows(&which.route, pause.route.as_deref())
                    && allows(&which.key, pause.key_name.as_deref())
            });
            if ended.is_empty() && !others.is_empty() {
                return Err(Error::NotFound(
                    "no pause matches; `hookledger status` lists them".into(),
                ));
            }
            let ended: Vec<_> = ended.into_iter().map(PauseLine::from).collect();
            for pause in &ended {
                tx.remove_pause(pause.id)?;
                operator.audit(tx, "resume", &pause.scope, &json!({ "pause": pause.id }))?;
            }
            Ok(ended)
        })?;
        self.release_held()?;
        Ok(ended)
    }

    /// Frees what ended pauses still hold, in bounded batches. Servers also call this now and
    /// then, which finishes a `resume` that was cut short or that raced with another node.
    pub fn release_held(&self) -> Result<()> {
        let (holding, pauses) =
            self.store.read(|tx| Ok::<_, Error>((tx.holding_pauses()?, tx.pauses()?)))?;
        for ended in holding.into_iter().filter(|id| pauses.iter().all(|pause| pause.id != *id)) {
            while self.store.write(|tx| release_jobs(tx, ended))? > 0 {}
            while self.store.write(|tx| tx.release_queued(ended, RELEASE_BATCH))? > 0 {}
        }
        Ok(())
    }
}

fn release_jobs(tx: &mut Tx<'_>, pause: i64) -> Result<usize> {
    let held = tx.held_jobs(pause, RELEASE_BATCH)?;
    let mut tallies = Tallies::default();
    let (mut lanes, jobs) = Lanes::of_jobs(tx, &held, &mut tallies)?;
    for mut job in jobs.into_iter().filter(|job| job.held_by == pause) {
        job.held_by = 0;
        lanes.wake(job.lane);
        lanes.step(job, |_| true);
    }
    lanes.save(tx)?;
    Ok(held.len())
}

fn covers(pause: &Pause, source: &str, tenant: &str, route: Option<&str>) -> bool {
    allows(&pause.source, Some(source))
        && allows(&pause.tenant, Some(tenant))
        && allows(&pause.route, route)
}

/// A field that is not set allows anything.
fn allows(wanted: &Option<String>, actual: Option<&str>) -> bool {
    wanted.as_deref().is_none_or(|wanted| Some(wanted) == actual)
}
