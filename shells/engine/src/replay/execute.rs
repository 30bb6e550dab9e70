//! Applies and forwards archived deliveries for real, under their original keys.

use std::collections::HashMap;

use hookledger_core::{Screening, Verdict};
use hookledger_store::{Delivery, Filter, Planned, Tallies, Tx};
use serde::Serialize;
use serde_json::json;

use super::LeftOut;
use super::range::{Range, intact};
use crate::config::{Config, Route};
use crate::forward::{Watermarks, create_on_routes, overtaken};
use crate::ledger::{Entry, Reading, count_verdict, record};
use crate::operate::{Operator, Pauses, take_back};
use crate::{Engine, Error, Result};

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Executed {
    /// The deliveries that are now marked as replayed.
    pub replayed: usize,
    /// Those of them that the ledger took afresh.
    pub applied: usize,
    pub jobs: usize,
    /// Duplicates, and what the current rules ignore or quarantine, or an operator resolved.
    pub unchanged: usize,
    /// A pause forbids applying these.
    pub paused: usize,
    pub left_out: LeftOut,
}

/// What a replay does with one delivery.
enum Step {
    Leave,
    Forward,
    /// It is recorded again, as it now reads.
    Apply,
}

impl Engine {
    /// `progress` is told the size of each batch that is committed.
    pub fn execute_replay(
        &self,
        filter: &Filter,
        operator: &Operator,
        mut progress: impl FnMut(usize),
    ) -> Result<Executed> {
        let config = self.config();
        let range = Range::plan(self, &config, filter)?;
        let mut total = Executed { left_out: range.left_out, ..Executed::default() };
        range.batches(|batch| {
            total = self.store.write(|tx| execute(tx, &config, filter, operator, batch, total))?;
            progress(batch.len());
            Ok::<_, Error>(())
        })?;
        Ok(total)
    }
}

fn execute(
    tx: &mut Tx<'_>,
    config: &Config,
    filter: &Filter,
    operator: &Operator,
    batch: &[Planned],
    mut total: Executed,
) -> Result<Executed> {
    let (now_ms, pauses, mut tallies) = (tx.now_ms()?, Pauses::read(tx)?, Tallies::default());
    let rows = intact(tx, batch, Tx::lock_processed)?;
    total.left_out.gone += batch.len() - rows.len();
    let (mut replayed, mut entries, mut were_stored) = (Vec::new(), Vec::new(), HashMap::new());
    for (row, payload) in rows {
        let reading = Reading::of(config, &row.arrival, Some(&payload));
        let mut entry = Entry::new(row.arrival.clone(), reading);
        were_stored.insert(row.arrival.id, row.outcome.verdict.is_stored());
        match step(tx, filter, &row, &entry.reading)? {
            Step::Leave => total.unchanged += 1,
            Step::Forward => replayed.push(with_status(tx, row, &entry.reading, now_ms)?),
            Step::Apply if pauses.holder(&entry.arrival, None).is_some() => total.paused += 1,
            Step::Apply if row.outcome.verdict.is_stored() => {
                count_verdict(&mut tallies, &row, -1);
                entry.reading.delivery_key = row.outcome.delivery_key;
                entry.reading.event_key = row.outcome.event_key;
                entries.push(entry);
            }
            Step::Apply => {
                take_back(tx, &row, now_ms, &mut tallies)?;
                entries.push(entry);
            }
        }
    }
    total.applied += entries.len();
    replayed.extend(record(tx, config, entries, now_ms, &mut tallies)?);
    replayed.iter_mut().for_each(|row| row.outcome.replayed_ms = Some(now_ms));
    tx.put_deliveries(&replayed)?;

    let behind = overtaken(tx, &replayed)?;
    let objects: Vec<_> = replayed.iter().filter_map(|row| row.outcome.object).collect();
    let watermarks = Watermarks::read(tx, &objects)?;
    // What a mirror has been given decides. Only where that is not known does the ledger.
    let may_set_back = |row: &Delivery, route: &Route| {
        let mirrored = route.mirrors(&row.outcome);
        mirrored.is_some_and(|object| !watermarks.0.contains_key(&(object, route.name.clone())))
            && behind.contains(&row.arrival.id)
    };
    let mut wanted = Vec::new();
    for row in replayed.iter().filter(|row| row.outcome.verdict.is_stored()) {
        // An event that no route has had yet is owed to all of them.
        let only = filter.route.as_ref().filter(|_| were_stored[&row.arrival.id]);
        let routes = (config.routes_for(&row.arrival.source, &row.arrival.topic))
            .filter(|route| only.is_none_or(|only| *only == route.name))
            .filter(|route| !may_set_back(row, route));
        wanted.extend(routes.map(|route| (row, route)));
    }
    total.jobs += create_on_routes(tx, &wanted, true, now_ms, &mut tallies)?;
    total.replayed += replayed.len();

    let ids: Vec<_> = replayed.iter().map(|row| row.arrival.id).collect();
    let subject = format!("{} of {} deliveries", ids.len(), batch.len());
    operator.audit(tx, "replay", &subject, &json!({ "deliveries": ids, "jobs": wanted.len() }))?;
    tx.add_tallies(tallies)?;
    Ok(total)
}

fn step(tx: &mut Tx<'_>, filter: &Filter, row: &Delivery, reading: &Reading) -> Result<Step> {
    let outcome = &row.outcome;
    let is_named = !filter.ids.is_empty() || filter.verdict == Some(Verdict::Resolved);
    let named = reading.object.as_ref();
    Ok(match outcome.verdict {
        Verdict::Quarantined if reading.screening == Screening::Ignore => Step::Apply,
        _ if reading.screening != Screening::Pass => Step::Leave,
        Verdict::Resolved if !is_named => Step::Leave,
        verdict if verdict.holds_no_key() => Step::Apply,
        verdict if !verdict.is_stored() => Step::Leave,
        _ => {
            let recorded = tx.objects_by_id(outcome.object.as_slice())?.pop();
            let recorded = recorded.map(|object| object.key).zip(outcome.rank);
            match named.and_then(|named| Some((named.key, named.change?.rank()))) {
                Some(read) if Some(read) != recorded => Step::Apply,
                _ => Step::Forward,
            }
        }
    })
}

/// Takes over the status that the current rules read, where the event's rank is as it was.
fn with_status(
    tx: &mut Tx<'_>,
    mut row: Delivery,
    reading: &Reading,
    now_ms: i64,
) -> Result<Delivery> {
    if let Some(named) = reading.object.as_ref().filter(|named| named.status != row.outcome.status)
    {
        row.outcome.status.clone_from(&named.status);
        for mut object in tx.lock_objects(&[named.key])? {
            let rank = object.state.leader().map(|leader| leader.rank());
            if (object.leader, rank) == (Some(row.arrival.id), row.outcome.rank) {
                (object.status, object.updated_ms) = (named.status.clone(), now_ms);
                tx.update_objects(&[&object])?;
            }
        }
    }
    Ok(row)
}
