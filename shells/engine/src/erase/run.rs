//! One erasure from its audit entry to its receipt, in short transactions.

use std::time::Duration;

use hookledger_core::Verdict;
use hookledger_store::{Delivery, Digest, Erasure, Filter, Location, Tx};
use serde_json::json;

use super::blank::{blank_deliveries, blank_objects, count_deliveries};
use super::receipt::scope_word;
use super::requests::{is_request, request};
use super::subject::Subject;
use super::{Erased, Receipt, Target, marks};
use crate::operate::Operator;
use crate::retention::{BATCH_ROWS, ids, is_open};
use crate::{Engine, Error, Result};

/// The longest chain of discoveries: an id gives an address, that a guest's order, and that a refund.
const SEARCHES: usize = 4;

/// A reader is given about half a minute to get out of the WAL's way. Writers run between tries.
const WAL_TRIES: usize = 60;
const WAL_REST: Duration = Duration::from_millis(300);

const OUTSIDE: [&str; 4] = [
    "backups and copies of the database",
    "exported fixtures and bodies",
    "what has been forwarded to your apps",
    "the audit trail, and the ids of tenants, objects and events",
];
const IN_POSTGRES: &str =
    "PostgreSQL's WAL, its replicas, and deleted rows until their space is reused";
const IN_WAL: &str =
    "SQLite's file and WAL, because a reader would not end; end it and erase again";

impl Engine {
    /// Erases the target or, without an operator, only says what that would reach. `progress` is
    /// told how many deliveries were looked at.
    pub fn erase(
        &self,
        target: &Target,
        operator: Option<&Operator>,
        mut progress: impl FnMut(usize),
    ) -> Result<Receipt> {
        let config = self.config();
        let mut subject = self.store.read(|tx| Subject::of(tx, &config, target))?;
        for _ in 0..if subject.is_whole_tenant() { 0 } else { SEARCHES } {
            let known = subject.names.len();
            self.search(&mut subject, &mut progress, |_| Ok(()))?;
            if subject.names.len() == known {
                break;
            }
        }
        let begun =
            operator.map(|it| self.store.write(|tx| begin(tx, &subject, it))).transpose()?;
        let executes = begun.is_some();

        let (mut erased, mut requests) = (Erased::default(), Vec::new());
        let rejected = self.search_rejected(&subject)?;
        erased.rejected = rejected.len();
        for batch in rejected.chunks(BATCH_ROWS).filter(|_| executes) {
            self.store.write(|tx| tx.delete_rejections(batch))?;
        }
        self.search(&mut subject, &mut progress, |rows| {
            let (asking, rows): (Vec<_>, Vec<_>) =
                rows.into_iter().partition(|it| is_request(&it.arrival));
            requests.extend(ids(&asking));
            erased += self.erase_deliveries(&rows, executes)?;
            Ok(())
        })?;
        erased.objects = self.erase_objects(&subject, executes)?;
        erased.not_reached = OUTSIDE.map(str::to_owned).into();
        if let Location::Postgres(_) = self.store.location() {
            erased.not_reached.push(IN_POSTGRES.into());
        }
        if let Target::Request(id) = target {
            requests.push(*id);
        }
        erased += self.meet_requests(requests, begun.as_ref().map(|it| it.id))?;

        let Some(mut erasure) = begun else {
            let scope = scope_word(subject.is_whole_tenant());
            return Ok(Receipt::preview(subject.source, subject.tenant, scope, erased));
        };
        let is_gone = self.await_empty_wal()?;
        erased.not_reached.extend((!is_gone).then(|| IN_WAL.into()));
        erasure.result = json!(erased).to_string();
        self.store.write(|tx| {
            tx.mark_erased(&subject.marks())?;
            erasure.finished_ms = is_gone.then_some(tx.now_ms()?);
            tx.put_erasure(&erasure)
        })?;
        Ok(erasure.into())
    }

    /// Erases the bodies of the requests that had to wait for their forwarding, and returns
    /// whether there were any.
    pub(crate) fn erase_forwarded_requests(&self) -> Result<bool> {
        let mut any = false;
        let read = |tx: &mut Tx<'_>, page: &Filter| Ok(tx.erasure_requests(true, page)?);
        let all = Filter { oldest_first: true, ..Filter::default() };
        self.pages(
            &all,
            BATCH_ROWS,
            read,
            |request| request.id,
            |requests| {
                let ids: Vec<_> = requests.iter().map(|request| request.id).collect();
                let (_, waiting) = self.erase_requests(&ids, true)?;
                any |= waiting.len() < ids.len();
                Ok::<_, Error>(())
            },
        )?;
        Ok(any)
    }

    fn erase_deliveries(&self, rows: &[Delivery], executes: bool) -> Result<Erased> {
        let config = self.config();
        match rows {
            [] => Ok(Erased::default()),
            _ if executes => self.store.write(|tx| blank_deliveries(tx, &config, rows)),
            _ => self.store.read(|tx| count_deliveries(tx, rows)),
        }
    }

    fn erase_objects(&self, subject: &Subject, executes: bool) -> Result<usize> {
        let erase = |keys: &[Digest]| {
            if executes {
                return self.store.write(|tx| blank_objects(tx, keys));
            }
            Ok(self.store.read(|tx| tx.objects_by_key(keys))?.len())
        };
        if !subject.is_whole_tenant() {
            return subject.marks().chunks(BATCH_ROWS).map(erase).sum();
        }
        self.pages(
            &subject.filter(),
            BATCH_ROWS,
            |tx, page| Ok(tx.objects(page)?),
            |it| it.id,
            |objects| erase(&objects.iter().map(|object| object.key).collect::<Vec<_>>()).map(drop),
        )
    }

    /// Closes the requests that an erasure has met. This comes last, so that they stay open if it
    /// is interrupted.
    fn meet_requests(&self, mut requests: Vec<i64>, erasure: Option<i64>) -> Result<Erased> {
        requests.sort_unstable();
        requests.dedup();
        let mut total = Erased::default();
        for batch in requests.chunks(BATCH_ROWS) {
            let with_bodies = self.store.read(|tx| tx.with_bodies(batch))?;
            total.requests.extend(batch.iter().filter(|id| with_bodies.contains(id)));
            let (erased, waiting) = self.erase_requests(batch, erasure.is_some())?;
            if erasure.is_some() {
                let met: Vec<_> =
                    waiting.iter().map(|row| request(&row.arrival, erasure)).collect();
                self.store.write(|tx| tx.put_erasure_requests(&met))?;
            }
            total += erased;
            total.not_reached.extend(ids(&waiting).iter().map(|id| {
                format!("the request in delivery {id} until your app has taken it; the server erases it then")
            }));
        }
        Ok(total)
    }

    /// The app must erase its own copy, so a request stays for as long as it may be forwarded.
    /// Erases the others, and returns those that wait.
    fn erase_requests(&self, requests: &[i64], executes: bool) -> Result<(Erased, Vec<Delivery>)> {
        let listed = Filter { ids: requests.to_vec(), ..Filter::default() };
        let (rows, jobs) = self.store.read(|tx| {
            Ok::<_, Error>((tx.deliveries(&listed)?, tx.jobs_of_deliveries(requests)?))
        })?;
        let (waiting, ready): (Vec<_>, Vec<_>) = rows.into_iter().partition(|row| {
            row.outcome.verdict == Verdict::Queued
                || jobs.iter().any(|job| job.delivery == row.arrival.id && is_open(job))
        });
        let (config, stay) = (self.config(), ids(&waiting));
        let done: Vec<_> = requests.iter().copied().filter(|id| !stay.contains(id)).collect();
        let erased = if executes && !done.is_empty() {
            self.store.write(|tx| {
                tx.remove_erasure_requests(&done, true)?;
                blank_deliveries(tx, &config, &ready)
            })?
        } else {
            self.erase_deliveries(&ready, false)?
        };
        Ok((erased, waiting))
    }

    fn await_empty_wal(&self) -> Result<bool> {
        for _ in 0..WAL_TRIES {
            if self.store.empty_wal()? {
                return Ok(true);
            }
            std::thread::sleep(WAL_REST);
        }
        Ok(false)
    }
}

/// The marks go first, so that nothing fetches what is about to be erased.
fn begin(tx: &mut Tx<'_>, subject: &Subject, operator: &Operator) -> Result<Erasure> {
    let Subject { source, tenant, .. } = subject;
    marks::exclude(tx, source, tenant)?;
    tx.mark_erased(&subject.marks())?;
    let detail = json!({ "source": source, "tenant": tenant, "scope": scope_word(subject.is_whole_tenant()) });
    let erasure = Erasure {
        id: operator.audit(tx, "erase", &format!("{source}/{tenant}"), &detail)?,
        source: source.clone(),
        tenant: tenant.clone(),
        whole_tenant: subject.is_whole_tenant(),
        actor: operator.actor.clone(),
        reason: operator.reason.clone(),
        started_ms: tx.now_ms()?,
        finished_ms: None,
        result: "{}".into(),
    };
    tx.put_erasure(&erasure)?;
    Ok(erasure)
}
