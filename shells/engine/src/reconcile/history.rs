//! What has reached a source so far, which decides whom and what to ask about.

use std::collections::BTreeSet;

use hookledger_core::Verdict;
use hookledger_store::{Family, Tx};

use crate::Result;
use crate::config::Source;
use crate::erase::is_tenant_erased;
use crate::provider::{DEFAULT_TENANT, RESERVED_PREFIX};

pub(super) struct History {
    /// Those that are listed or have sent something, without the erased ones.
    pub tenants: BTreeSet<String>,
    pub topics: BTreeSet<String>,
    pub first_delivery_ms: Option<i64>,
    pub queued: i64,
}

impl History {
    /// With `only`, that tenant is the one to ask about, known or not.
    pub(super) fn read(tx: &mut Tx<'_>, source: &Source, only: Option<&str>) -> Result<Self> {
        let (mut tallies, mut backlog) = (tx.tallies(Family::Delivery)?, tx.backlog()?);
        tallies.retain(|it| it.source == source.name && !it.topic.starts_with(RESERVED_PREFIX));
        backlog.retain(|group| group.source == source.name);

        let taken = tallies.iter().filter(|tally| {
            tally.count > 0 && Verdict::from_word(&tally.name).is_some_and(Verdict::is_stored)
        });
        // Only processing reads a tenant out of a body.
        let waiting = backlog.iter().filter(|_| source.dialect().has_tenant_header());
        let senders = taken.map(|it| &it.tenant).chain(waiting.map(|it| &it.tenant));
        let mut named: BTreeSet<_> = senders.cloned().collect();
        if named.is_empty() && source.provider == "stripe" {
            named.insert(DEFAULT_TENANT.into());
        }
        named.retain(|_| !source.only_listed_tenants);
        named.extend(source.tenants.keys().cloned());
        let mut tenants = BTreeSet::new();
        for tenant in only.map_or(named, |only| [only.to_owned()].into()) {
            if !is_tenant_erased(tx, &source.name, &tenant)? {
                tenants.insert(tenant);
            }
        }
        let firsts = tallies.iter().filter(|it| it.is_timed()).map(|it| it.first_ms);
        Ok(Self {
            tenants,
            first_delivery_ms: firsts.chain(backlog.iter().map(|it| it.oldest_ms)).min(),
            topics: tallies.into_iter().map(|tally| tally.topic).collect(),
            queued: backlog.iter().map(|group| group.count).sum(),
        })
    }
}
