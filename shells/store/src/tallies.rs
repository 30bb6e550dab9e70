//! Running totals, kept in the transactions that they count.

use std::collections::BTreeMap;

use crate::{Result, Tx};

/// What a tally counts, which gives its `name` a meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    /// Processed deliveries, by verdict.
    Delivery,
    /// Jobs, by state. The route stands in the topic's place.
    Job,
    /// Refused requests, by reason. They have no tenant or topic, which strangers could inflate.
    Rejected,
    /// Refused requests that are no longer kept.
    Overflow,
    /// Deliveries, by the key that verified them. Only a tenant's own key has a tenant.
    Key,
    /// Deliveries, by the provider's API version.
    ApiVersion,
    /// Deliveries, by a verdict that has since been replaced.
    Revised,
}

impl Family {
    const WORDS: [(Self, &str); 7] = [
        (Self::Delivery, "delivery"),
        (Self::Job, "job"),
        (Self::Rejected, "rejected"),
        (Self::Overflow, "overflow"),
        (Self::Key, "key"),
        (Self::ApiVersion, "api_version"),
        (Self::Revised, "revised"),
    ];
}

stored_as!(Text: Family;
    |family| Self::WORDS[*family as usize].1.into(),
    |text| Self::WORDS.iter().find(|(_, word)| *word == text).map(|(family, _)| *family));

record! {
    pub struct Tally {
        pub family: Family,
        pub source: String,
        pub tenant: String,
        pub topic: String,
        pub name: String,
        pub count: i64,
        /// The times of the first and the last thing counted.
        pub first_ms: i64,
        pub last_ms: i64,
    }
}

impl Tally {
    /// Whether `first_ms` and `last_ms` mean anything. See [`Tallies::add_untimed`].
    pub fn is_timed(&self) -> bool {
        self.first_ms <= self.last_ms
    }
}

record! {
    /// How many of a source's requests in one minute ended with one verdict or refusal.
    pub struct Traffic {
        /// Minutes since the epoch.
        pub minute: i64,
        pub source: String,
        pub name: String,
        pub count: i64,
    }
}

/// The changes that one transaction makes to the totals, in the order in which they are locked.
#[derive(Clone, Debug, Default)]
pub struct Tallies {
    totals: BTreeMap<(Family, [String; 4]), (i64, i64, i64)>,
    traffic: BTreeMap<(i64, String, &'static str), i64>,
}

impl Tallies {
    /// Adds `count`, which may be negative, under a source, tenant, topic and name.
    pub fn add(&mut self, family: Family, labels: [&str; 4], count: i64, at_ms: i64) {
        let key = (family, labels.map(str::to_owned));
        let total = self.totals.entry(key).or_insert((0, at_ms, at_ms));
        *total = (total.0 + count, total.1.min(at_ms), total.2.max(at_ms));
    }

    /// Like `add`, but leaves the first and the last time alone.
    pub fn add_untimed(&mut self, family: Family, labels: [&str; 4], count: i64) {
        let key = (family, labels.map(str::to_owned));
        self.totals.entry(key).or_insert((0, i64::MAX, 0)).0 += count;
    }

    pub fn add_traffic(&mut self, source: &str, name: &'static str, count: i64, at_ms: i64) {
        *self.traffic.entry((at_ms / 60_000, source.to_owned(), name)).or_default() += count;
    }

    pub fn is_empty(&self) -> bool {
        self.totals.is_empty()
    }
}

impl Tx<'_> {
    /// Call this last: every node wants these rows, and they stay locked until the commit.
    pub fn add_tallies(&mut self, tallies: Tallies) -> Result<()> {
        let totals = tallies.totals.into_iter().map(|((family, labels), total)| {
            let ([source, tenant, topic, name], (count, first_ms, last_ms)) = (labels, total);
            Tally { family, source, tenant, topic, name, count, first_ms, last_ms }
        });
        self.insert(
            "tallies",
            &totals.collect::<Vec<_>>(),
            "ON CONFLICT (family, source, tenant, topic, name) DO UPDATE SET
                 count = tallies.count + excluded.count,
                 first_ms = CASE WHEN excluded.first_ms < tallies.first_ms
                                 THEN excluded.first_ms ELSE tallies.first_ms END,
                 last_ms = CASE WHEN excluded.last_ms > tallies.last_ms
                                THEN excluded.last_ms ELSE tallies.last_ms END",
        )?;
        let traffic = tallies.traffic.into_iter().map(|((minute, source, name), count)| Traffic {
            minute,
            source,
            name: name.to_owned(),
            count,
        });
        self.insert(
            "traffic",
            &traffic.collect::<Vec<_>>(),
            "ON CONFLICT (minute, source, name) DO UPDATE SET count = traffic.count + excluded.count",
        )
    }

    pub fn tallies(&mut self, family: Family) -> Result<Vec<Tally>> {
        self.select("tallies WHERE family = ?1", &[&family])
    }

    pub fn traffic_since(&mut self, minute: i64) -> Result<Vec<Traffic>> {
        self.select("traffic WHERE minute >= ?1 ORDER BY minute", &[&minute])
    }
}
