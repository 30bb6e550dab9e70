//! Lifetime counts under a bounded set of tenants and topics.
//!
//! Where only the body is signed, whoever holds one request can resend it under any tenant and
//! topic. Names keep their place by when they first came, so newcomers push nobody out.

use std::collections::{BTreeMap, HashMap, HashSet};

use hookledger_store::{Family, Tally, Tx};

use super::{Health, health};
use crate::config::{Config, Source};
use crate::{Engine, Filter, Result};

/// Stands for all the names that have no label of their own.
const OTHER: &str = "(other)";
/// How many of a source's tenants, and of its topics, get a label if the configuration names them.
const NAMED: usize = 1000;
/// How many more do.
const UNNAMED: usize = 50;

/// Counts by source, by one more label, and by verdict, state or reason.
pub type Totals = BTreeMap<[String; 3], i64>;

/// What `/metrics` shows of the database, from one snapshot.
pub struct Readings {
    pub health: Health,
    pub tenants: Labels,
    pub verdicts_by_tenant: Totals,
    pub verdicts_by_topic: Totals,
    pub jobs_by_route: Totals,
    /// Their middle label is empty.
    pub refusals: Totals,
}

/// For each source, the names that have a label of their own.
pub struct Labels(HashMap<String, HashSet<String>>);

impl Engine {
    pub fn readings(&self) -> Result<Readings> {
        let config = self.config();
        self.store.read(|tx| {
            let backlog = tx.backlog()?;
            let health = health(tx, &config, self.store.location(), &backlog, &Filter::default())?;
            readings(tx, &config, health)
        })
    }
}

fn readings(tx: &mut Tx<'_>, config: &Config, health: Health) -> Result<Readings> {
    // A counter must never fall, so a verdict that was replaced still counts.
    let verdicts = [tx.tallies(Family::Delivery)?, tx.tallies(Family::Revised)?].concat();
    let unprocessed = health.sources.iter().flat_map(|source| &source.tenants);
    let tenants = (verdicts.iter().map(|it| (&*it.source, &*it.tenant, it.first_ms)))
        .chain(unprocessed.map(|it| (&*it.source, &*it.tenant, i64::MAX)));
    let tenants = Labels::choose(config, tenants, |source, it| source.tenants.contains_key(it));
    let topics = verdicts.iter().map(|it| (&*it.source, &*it.topic, it.first_ms));
    let topics = Labels::choose(config, topics, |source, it| names_topic(config, source, it));
    Ok(Readings {
        verdicts_by_tenant: sum(&verdicts, |it| tenants.of(&it.source, &it.tenant)),
        verdicts_by_topic: sum(&verdicts, |it| topics.of(&it.source, &it.topic)),
        jobs_by_route: sum(&tx.tallies(Family::Job)?, |it| &it.topic),
        refusals: sum(&tx.tallies(Family::Rejected)?, |_| ""),
        tenants,
        health,
    })
}

impl Labels {
    pub fn of<'a>(&self, source: &str, name: &'a str) -> &'a str {
        if self.0.get(source).is_some_and(|names| names.contains(name)) { name } else { OTHER }
    }

    /// `seen` holds sources and names, each with a time at which it came.
    fn choose<'a>(
        config: &Config,
        seen: impl Iterator<Item = (&'a str, &'a str, i64)>,
        is_named: impl Fn(&Source, &str) -> bool,
    ) -> Self {
        let mut firsts = HashMap::new();
        for (source, name, at_ms) in seen {
            let first_ms = firsts.entry((source, name)).or_insert(at_ms);
            *first_ms = at_ms.min(*first_ms);
        }
        let mut in_order: Vec<_> = firsts.into_iter().map(|(name, ms)| (ms, name)).collect();
        in_order.sort_unstable();
        let (mut chosen, mut taken) = (HashMap::<_, HashSet<_>>::new(), HashMap::new());
        for (_, (source, name)) in in_order {
            let is_named = config.sources.get(source).is_some_and(|it| is_named(it, name));
            let taken = taken.entry((source, is_named)).or_insert(0);
            if *taken < if is_named { NAMED } else { UNNAMED } {
                *taken += 1;
                chosen.entry(source.to_owned()).or_default().insert(name.to_owned());
            }
        }
        Self(chosen)
    }
}

/// Whether a mapping, route or subscription spells the topic out. Anyone can match a wildcard.
fn names_topic(config: &Config, source: &Source, topic: &str) -> bool {
    let mappings = source.objects.iter().chain(&source.dialect().objects).map(|it| &it.topics);
    let routes = config.routes.values().filter(|it| it.source == source.name).map(|it| &it.topics);
    let subscriptions = source.subscriptions.iter().map(|it| &it.topics);
    mappings.chain(routes).chain(subscriptions).flatten().any(|pattern| pattern.as_str() == topic)
}

fn sum<'a>(tallies: &'a [Tally], label: impl Fn(&'a Tally) -> &'a str) -> Totals {
    let mut totals = HashMap::new();
    for tally in tallies {
        *totals.entry([&*tally.source, label(tally), &tally.name]).or_insert(0) += tally.count;
    }
    totals.into_iter().map(|(labels, count)| (labels.map(str::to_owned), count)).collect()
}
