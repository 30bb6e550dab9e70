//! The subscriptions that the configuration expects, beside what really arrives.

use std::collections::BTreeMap;

use hookledger_core::Verdict;
use hookledger_store::{Family, Filter, Tally, Tx};
use serde::Serialize;

use crate::config::{MadeIn, Pattern, Source, Subscription};
use crate::provider::RESERVED_PREFIX;
use crate::time::{Time, format_duration};
use crate::{Engine, Result};

/// One topic of a source: a registered one, or one that arrives without being registered.
#[derive(Clone, Debug, Default, Serialize)]
pub struct SubscriptionLine {
    pub source: String,
    /// `None` stands for all tenants together.
    pub tenant: Option<String>,
    pub topic: String,
    pub registered: bool,
    /// Nothing has come for longer than its `silence`.
    pub silent: bool,
    /// It arrives, although the source registers only other topics.
    pub unexpected: bool,
    /// The last delivery has another API version than the registered one.
    pub version_drift: bool,
    /// Whether the provider's API lists it, if that was asked and can be known.
    pub listed: Option<bool>,
    /// Everything that is wrong, in words.
    pub problems: Vec<String>,
    pub deliveries: i64,
    pub last_delivery_at: Option<Time>,
    pub last_api_version: Option<String>,
    /// A quarantine of this topic or a refusal at this source, whichever came last.
    pub last_error: Option<String>,
    pub last_error_at: Option<Time>,
    pub api_version: Option<String>,
    pub address: Option<String>,
    pub environment: Option<String>,
    pub origin: MadeIn,
    pub owner: Option<String>,
    pub permissions: Vec<String>,
    pub silence_ms: Option<i64>,
}

/// The tallies of one source, by topic.
type ByTopic<'a> = BTreeMap<&'a str, Vec<&'a Tally>>;

impl Engine {
    /// The lines of the filter's source, tenant and topic, or of all. It asks no provider.
    pub fn subscriptions(&self, scope: &Filter) -> Result<Vec<SubscriptionLine>> {
        let (tallies, first_start_ms, now_ms) = self.store.read(|tx| {
            let mut tallies = tx.tallies(Family::Delivery)?;
            tallies.extend(tx.tallies(Family::ApiVersion)?);
            tallies.extend(tx.tallies(Family::Rejected)?);
            Ok::<_, crate::Error>((tallies, first_start_ms(tx)?, tx.now_ms()?))
        })?;
        let config = self.config();
        scope.source.as_deref().map(|name| config.source(name)).transpose()?;
        let mut lines = Vec::new();
        for source in config.sources.values() {
            if scope.source.as_ref().is_some_and(|wanted| *wanted != source.name) {
                continue;
            }
            let arrivals = Arrivals::new(source, &tallies, now_ms, first_start_ms);
            lines.extend(arrivals.lines(scope.tenant.as_deref()));
        }
        let wanted = scope.topic.clone().map(Pattern::from);
        lines.retain(|line| wanted.as_ref().is_none_or(|wanted| wanted.matches(&line.topic)));
        Ok(lines)
    }
}

/// The silent ones among a source's lines. They lack their counts, API version and last error.
pub(crate) fn silent_subscriptions(
    tx: &mut Tx<'_>,
    source: &Source,
) -> Result<Vec<SubscriptionLine>> {
    let watched = source.subscriptions.iter().filter(|expected| expected.silence.is_some());
    if watched.clone().next().is_none() {
        return Ok(Vec::new());
    }
    let named = watched.flat_map(|expected| &expected.tenants).map(|it| source.tenant_name(it));
    let tallies = tx.latest_by_topic(&source.name, &named.collect::<Vec<_>>())?;
    let mut lines = Arrivals::new(source, &tallies, tx.now_ms()?, first_start_ms(tx)?).lines(None);
    lines.retain(|line| line.silent);
    Ok(lines)
}

fn first_start_ms(tx: &mut Tx<'_>) -> Result<Option<i64>> {
    let first = Filter { oldest_first: true, limit: Some(1), ..Filter::default() };
    Ok(tx.audit(&first)?.pop().map(|entry| entry.at_ms))
}

struct Arrivals<'a> {
    source: &'a Source,
    /// Refusals stand under the empty topic.
    by_topic: ByTopic<'a>,
    now_ms: i64,
    /// A topic that has never arrived has been silent since then.
    first_start_ms: Option<i64>,
}

impl<'t> Arrivals<'t> {
    fn new(
        source: &'t Source,
        tallies: &'t [Tally],
        now_ms: i64,
        first_start_ms: Option<i64>,
    ) -> Self {
        let mut by_topic = ByTopic::new();
        for tally in tallies.iter().filter(|tally| tally.source == source.name) {
            by_topic.entry(&tally.topic).or_default().push(tally);
        }
        by_topic.retain(|topic, _| !topic.starts_with(RESERVED_PREFIX));
        Self { source, by_topic, now_ms, first_start_ms }
    }

    fn lines(&self, tenant: Option<&str>) -> Vec<SubscriptionLine> {
        let mut lines = Vec::new();
        for expected in &self.source.subscriptions {
            let named: Vec<_> =
                expected.tenants.iter().map(|name| self.source.tenant_name(name)).collect();
            let watched = named.iter().map(|name| Some(&**name));
            let watched = watched.filter(|name| tenant.is_none() || *name == tenant);
            for tenant in watched.chain(named.is_empty().then_some(tenant)) {
                lines
                    .extend(expected.topics.iter().map(|it| self.registered(expected, it, tenant)));
            }
        }
        for (topic, tallies) in &self.by_topic {
            if topic.is_empty() || self.source.registers(topic) {
                continue;
            }
            let mut line = self.line(topic, tallies.iter().copied(), tenant);
            line.unexpected = !self.source.subscriptions.is_empty() && !self.source.ignores(topic);
            line.problems.extend(line.unexpected.then(|| "arrives, but is not registered".into()));
            lines.extend(line.last_delivery_at.is_some().then_some(line));
        }
        lines
    }

    fn registered(
        &self,
        expected: &Subscription,
        topic: &Pattern,
        tenant: Option<&str>,
    ) -> SubscriptionLine {
        let matching = self.by_topic.iter().filter(|(it, _)| !it.is_empty() && topic.matches(it));
        let tallies = matching.flat_map(|(_, tallies)| tallies.iter().copied());
        let seen = self.line(topic.as_str(), tallies, tenant);
        let quiet_since_ms = seen.last_delivery_at.map(|time| time.0).or(self.first_start_ms);
        let silence = quiet_since_ms
            .map(|since_ms| self.now_ms - since_ms)
            .filter(|quiet_ms| expected.silence.is_some_and(|normal| *quiet_ms > normal.ms))
            .map(|quiet_ms| format!("silent for {}", format_duration(quiet_ms)));
        let drift = (seen.last_api_version.as_ref().zip(expected.api_version.as_ref()))
            .filter(|(last, wanted)| last != wanted)
            .map(|(last, wanted)| format!("arrives in API version {last}, not {wanted}"));
        SubscriptionLine {
            registered: true,
            silent: silence.is_some(),
            version_drift: drift.is_some(),
            problems: silence.into_iter().chain(drift).collect(),
            api_version: expected.api_version.clone(),
            address: expected.address.as_ref().map(ToString::to_string),
            environment: expected.environment.clone(),
            origin: expected.origin,
            owner: expected.owner.clone().or(seen.owner.clone()),
            permissions: expected.permissions.clone(),
            silence_ms: expected.silence.map(|normal| normal.ms),
            ..seen
        }
    }

    /// What the tallies say about a topic.
    fn line<'a>(
        &'a self,
        topic: &str,
        tallies: impl Iterator<Item = &'a Tally>,
        tenant: Option<&str>,
    ) -> SubscriptionLine {
        let tallies: Vec<_> = tallies
            .filter(|tally| tally.is_timed() && tenant.is_none_or(|name| name == tally.tenant))
            .collect();
        let of = |family| tallies.iter().copied().filter(move |tally| tally.family == family);
        let quarantined = of(Family::Delivery)
            .filter(|tally| tally.name == Verdict::Quarantined.as_str() && tally.count > 0);
        let refused = self.by_topic.get("").into_iter().flatten().copied();
        let refused = refused.filter(|tally| tally.family == Family::Rejected);
        let error = quarantined.chain(refused).max_by_key(|tally| tally.last_ms);
        let version = of(Family::ApiVersion).max_by_key(|tally| tally.last_ms);
        SubscriptionLine {
            source: self.source.name.clone(),
            tenant: tenant.map(str::to_owned),
            topic: topic.to_owned(),
            deliveries: of(Family::Delivery).map(|tally| tally.count).sum(),
            last_delivery_at: of(Family::Delivery).map(|tally| Time(tally.last_ms)).max(),
            last_api_version: version.map(|tally| tally.name.clone()),
            last_error: error.map(|tally| tally.name.clone()),
            last_error_at: error.map(|tally| Time(tally.last_ms)),
            owner: self.source.owner.clone(),
            ..SubscriptionLine::default()
        }
    }
}

impl Source {
    pub(crate) fn registers(&self, topic: &str) -> bool {
        let mut patterns = self.subscriptions.iter().flat_map(|expected| &expected.topics);
        patterns.any(|pattern| pattern.matches(topic))
    }

    pub(crate) fn ignores(&self, topic: &str) -> bool {
        self.ignore_topics.iter().any(|pattern| pattern.matches(topic))
    }
}
