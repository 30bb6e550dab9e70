//! One reconciliation: a window, each tenant in turn, and the record of it.

use std::collections::HashMap;

use hookledger_store::{Filter, Object};
use serde::Serialize;

use super::findings::Findings;
use super::history::History;
use super::recovery::Journal;
use super::shopify::{ORDER_HORIZON_MS, SEARCH_LAG_MS, identify};
use super::stripe::{self, EVENT_HORIZON_MS};
use super::survey::{Halt, Survey};
use super::{Access, ApiError, Check, Difference, Providers, Recovery, Subject};
use crate::config::{Config, Source};
use crate::operate::Operator;
use crate::time::{Time, format_duration, now_ms};
use crate::{Engine, Error, Result};

/// `--since 30d` is not over a horizon of 30 days for the moment that the run takes to start.
const HORIZON_GRACE_MS: i64 = 60_000;

pub struct Request {
    /// The source, tenant and window. The limit is on the differences that are returned.
    pub scope: Filter,
    /// A record whose source, tenant and window are taken, without what it has done.
    pub resumes: Option<i64>,
}

#[derive(Serialize)]
pub struct Reconciled {
    #[serde(flatten)]
    pub recovery: Recovery,
    pub differences: Vec<Difference>,
}

pub struct Progress<'a> {
    pub check: &'a Check,
    /// How much of the whole run is done, from 0 to 1.
    pub share: f64,
}

impl Engine {
    /// Compares a window with the provider and, given an operator, repairs the ledger.
    pub fn reconcile(
        &self,
        request: &Request,
        operator: Option<&Operator>,
        apis: &mut dyn Providers,
        progress: &mut dyn FnMut(Progress<'_>),
    ) -> Result<Reconciled> {
        let config = self.config();
        let earlier = request.resumes.map(|id| self.recovery(id)).transpose()?;
        let recovery = match &earlier {
            Some(earlier) => earlier.resumed()?,
            None => Recovery::of(&request.scope)?,
        };
        let source = config.source(&recovery.source)?;
        check_source(source)?;
        let only = recovery.tenant.as_deref();
        let history = self.store.read(|tx| History::read(tx, source, only))?;
        let known = self.known_objects(&recovery)?;
        let mut findings = Findings::new(source.owner.clone(), request.scope.limit);
        warn_of_window(&mut findings, source, &recovery, &history);
        let journal = Journal::begin(self, recovery, operator)?;
        let earlier = earlier.map(Recovery::into_sound_checks).unwrap_or_default();
        let earlier = earlier.into_iter().map(|it| ((it.tenant.clone(), it.subject.clone()), it));
        let mut run = Run {
            engine: self,
            config: &config,
            source,
            history: &history,
            earlier: earlier.collect(),
            operator,
            journal,
            progress,
        };
        for tenant in &history.tenants {
            let known = known.get(tenant).map_or(&[][..], Vec::as_slice);
            run.visit(tenant, known, apis, &mut findings)?;
        }
        let recovery = run.journal.end(&findings)?;
        Ok(Reconciled { recovery, differences: findings.differences })
    }

    /// By tenant, the objects that the ledger says changed in the window, and the unsettled ones.
    fn known_objects(&self, recovery: &Recovery) -> Result<HashMap<String, Vec<Object>>> {
        let (source, tenant) = (Some(recovery.source.clone()), recovery.tenant.clone());
        let scope = Filter { source, tenant, ..Filter::default() };
        let (since_ms, until_ms) = (Some(recovery.since.0), Some(recovery.until.0));
        let mut objects = self.store.read(|tx| {
            let mut found = tx.objects_changed(&Filter { since_ms, until_ms, ..scope.clone() })?;
            found.retain(|object| !object.deleted && !object.unsettled);
            found.extend(tx.objects(&Filter { unsettled: true, ..scope.clone() })?);
            Ok::<_, Error>(found)
        })?;
        objects.sort_by_key(|object| -object.id);
        let mut known = HashMap::<_, Vec<_>>::new();
        for object in objects {
            known.entry(object.tenant.clone()).or_default().push(object);
        }
        Ok(known)
    }
}

struct Run<'a> {
    engine: &'a Engine,
    config: &'a Config,
    source: &'a Source,
    history: &'a History,
    /// The checks of the run that this one resumes, by tenant and subject.
    earlier: HashMap<(String, String), Check>,
    operator: Option<&'a Operator>,
    journal: Journal<'a>,
    progress: &'a mut dyn FnMut(Progress<'_>),
}

impl Run<'_> {
    fn visit(
        &mut self,
        tenant: &str,
        known: &[Object],
        apis: &mut dyn Providers,
        findings: &mut Findings,
    ) -> Result<()> {
        let access = match Access::to(self.config, self.source, tenant) {
            Ok(access) => access,
            Err(error) => {
                give_up(findings, tenant, "everything", known.iter(), error);
                return Ok(());
            }
        };
        let (engine, config, source, operator) =
            (self.engine, self.config, self.source, self.operator);
        let recovery = self.journal.recovery.id;
        let survey = Survey { engine, config, source, access, apis, operator, recovery, findings };
        match source.provider {
            "shopify" => self.visit_shop(survey, known),
            _ => self.visit_account(survey, known),
        }
    }

    fn visit_shop(&mut self, mut survey: Survey<'_>, known: &[Object]) -> Result<()> {
        let tenant = survey.access.tenant.clone();
        let Recovery { since: Time(since_ms), until: Time(until_ms), .. } = self.journal.recovery;
        let shop = match identify(survey.apis, &mut survey.access) {
            Ok(shop) => shop,
            Err(error) => {
                give_up(survey.findings, &tenant, "everything", known.iter(), error);
                return Ok(());
            }
        };
        let mut kinds = Vec::new();
        for subject in Subject::ALL {
            let Some(kind) = survey.kind_of(subject).map(str::to_owned) else { continue };
            if subject == Subject::Orders && !shop.may("read_all_orders") {
                let problem =
                    "without read_all_orders, Shopify hides orders that are over 60 days old";
                if since_ms < now_ms() - ORDER_HORIZON_MS - HORIZON_GRACE_MS {
                    let error = ApiError::new(problem, "get that scope, or start the window later");
                    survey.findings.leave_open(&tenant, subject.as_str(), error);
                } else {
                    survey.findings.warn(format!("{problem}, even if they changed in the window"));
                }
            }
            let start_ms = (since_ms - SEARCH_LAG_MS).max(0);
            let query = |from_ms| subject.search(from_ms, until_ms);
            let failure = self.check(
                &mut survey,
                subject.as_str(),
                start_ms,
                query,
                known,
                |it, window, known, report| it.list_from_shopify(subject, window, known, report),
            )?;
            let prefix = format!("{}/", subject.as_str());
            let registered = self.source.subscriptions.iter().flat_map(|it| &it.topics);
            let mut topics =
                registered.map(|it| it.as_str()).chain(self.history.topics.iter().map(|it| &**it));
            match failure {
                Some(error) if error.is_denied && !topics.any(|it| it.starts_with(&prefix)) => {
                    self.journal.finish_check();
                    survey.findings.warn(format!(
                        "{} are left out: the token may not read them, and none has arrived",
                        subject.as_str()
                    ));
                }
                Some(error) => {
                    let known = known.iter().filter(|object| object.kind == kind);
                    give_up(survey.findings, &tenant, subject.as_str(), known, error);
                }
                None => {}
            }
            kinds.push(kind);
        }
        for object in known.iter().filter(|object| !kinds.contains(&object.kind)) {
            survey.findings.count_unchecked(object);
            survey.findings.warn(format!("objects of the kind {} are not checked", object.kind));
        }
        Ok(())
    }

    fn visit_account(&mut self, mut survey: Survey<'_>, known: &[Object]) -> Result<()> {
        let tenant = survey.access.tenant.clone();
        let Recovery { since: Time(since_ms), until: Time(until_ms), .. } = self.journal.recovery;
        // Once an event's key is pruned, it would look missed and flow a second time.
        let kept_ms = self.config.retention.keys.ms;
        let (horizon_ms, why) = match kept_ms < EVENT_HORIZON_MS {
            true => (now_ms() - kept_ms, format!("keys are kept for {}", format_duration(kept_ms))),
            false => (now_ms() - EVENT_HORIZON_MS, "Stripe lists events for 30 days".into()),
        };
        if since_ms < horizon_ms - HORIZON_GRACE_MS {
            let problem = format!("{why}, so none before {} is checked", Time(horizon_ms));
            let error = ApiError::new(problem, "compare that time with an export from Stripe");
            survey.findings.leave_open(&tenant, "events", error);
        }
        let (start_ms, topics) = (since_ms.max(horizon_ms), &self.history.topics);
        let query = |from_ms| stripe::query(from_ms, until_ms);
        let failure = self.check(
            &mut survey,
            "events",
            start_ms,
            query,
            known,
            |it, window, known, report| it.list_from_stripe(window, topics, known, report),
        )?;
        if let Some(error) = failure {
            give_up(survey.findings, &tenant, "events", known.iter(), error);
        }
        Ok(())
    }

    /// Runs one listing from where an earlier run left it, and returns why it failed, if it did.
    fn check(
        &mut self,
        survey: &mut Survey<'_>,
        subject: &str,
        start_ms: i64,
        query: impl Fn(i64) -> String,
        known: &[Object],
        list: impl FnOnce(
            &mut Survey<'_>,
            (i64, i64),
            &[Object],
            super::survey::Report<'_>,
        ) -> Result<(), Halt>,
    ) -> Result<Option<ApiError>> {
        let (tenant, until_ms) = (survey.access.tenant.clone(), self.journal.recovery.until.0);
        let earlier = self.earlier.remove(&(tenant.clone(), subject.to_owned()));
        let from_ms = earlier.as_ref().map_or(start_ms, |it| it.reached.0.max(start_ms));
        if let Some(done) = earlier.filter(|check| check.done) {
            self.journal.recovery.checks.push(done);
            return Ok(None);
        }
        let is_left =
            |it: &&Object| from_ms == start_ms || it.unsettled || it.changed_ms() >= from_ms;
        let known: Vec<_> = known.iter().filter(is_left).cloned().collect();
        let before = self.journal.recovery.checks.len() as f64;
        let subjects = if self.source.provider == "shopify" { Subject::ALL.len() } else { 1 };
        let total = (self.history.tenants.len() * subjects) as f64;
        self.journal.recovery.checks.push(Check {
            tenant,
            subject: subject.to_owned(),
            api: survey.access.url.clone(),
            query: query(from_ms),
            queried_at: Time(now_ms()),
            reached: Time(from_ms),
            done: false,
        });
        let mut report = |findings: &Findings, reached_ms: i64, read_ms: i64| {
            let part = read_ms.saturating_sub(from_ms) as f64 / (until_ms - from_ms).max(1) as f64;
            if let Some(check) = self.journal.reach(reached_ms, findings)? {
                (self.progress)(Progress { check, share: (before + part.clamp(0.0, 1.0)) / total });
            }
            Ok(())
        };
        match list(survey, (from_ms, until_ms), &known, &mut report) {
            Ok(()) => self.journal.finish_check(),
            Err(Halt::Provider(error)) => return Ok(Some(error)),
            Err(Halt::Own(error)) => return Err(error),
        }
        self.journal.save_at_times(survey.findings).map(|()| None)
    }
}

fn give_up<'a>(
    findings: &mut Findings,
    tenant: &str,
    subject: &str,
    known: impl Iterator<Item = &'a Object>,
    error: ApiError,
) {
    known.for_each(|object| findings.count_unchecked(object));
    findings.leave_open(tenant, subject, error);
}

fn check_source(source: &Source) -> Result<()> {
    Err(Error::Invalid(match source.provider {
        _ if source.has_api() => return Ok(()),
        "shopify" | "stripe" => format!(
            "source {} has no API access; add api = {{ token = {{ env = \"NAME\" }} }} to it",
            source.name
        ),
        other => format!(
            "only Shopify and Stripe can be reconciled, not {other}; ask the sender to send again"
        ),
    }))
}

fn warn_of_window(findings: &mut Findings, source: &Source, run: &Recovery, history: &History) {
    if history.tenants.is_empty() {
        let error = ApiError::new(
            "there is no tenant to ask about; an erased one is never asked about",
            "name one with --tenant, or list it in the configuration",
        );
        findings.leave_open(run.tenant.as_deref().unwrap_or("*"), "everything", error);
    }
    if history.first_delivery_ms.is_none_or(|first_ms| run.since.0 < first_ms) {
        let first = history.first_delivery_ms.map_or("none yet".into(), |ms| Time(ms).to_string());
        findings.warn(format!(
            "the window starts before the source's first delivery ({first}), so what counts as \
             missing may have been handled elsewhere; a later --since leaves it out"
        ));
    }
    if history.queued > 0 {
        let queued = history.queued;
        findings.warn(format!("{queued} deliveries are still queued, and may count as missing"));
    }
    if source.provider == "shopify" && run.until.0 > now_ms() - SEARCH_LAG_MS {
        findings.warn(
            "Shopify's search lags, so the last minutes' new objects may show only in a later run"
                .into(),
        );
    }
    if source.provider == "stripe"
        && history.topics.iter().any(|it| it.starts_with("v1.") || it.starts_with("v2."))
    {
        findings.warn("thin events are not checked, as /v1/events does not list them".into());
    }
}
