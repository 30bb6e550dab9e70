//! Shopify: orders and products, searched by the time of their last change.

use std::collections::HashSet;

use hookledger_store::Object;
use serde_json::{Value, json};

use super::fetched::Fetched;
use super::survey::{Halt, Report, Survey, Via, absent, advance, unfetchable, unreadable};
use super::{Access, Answer, ApiError, Providers, SHOPIFY_API_VERSION, Shop, Subject};
use crate::digest;
use crate::ledger::{MAPPED_AS, RECONCILED};
use crate::time::{Time, format_instant, now_ms, parse_timestamp};

/// Shopify's search trails its writes, so each listing starts this much early.
pub(super) const SEARCH_LAG_MS: i64 = 5 * 60_000;
/// Without `read_all_orders`, orders created longer ago are left out without a word.
pub(super) const ORDER_HORIZON_MS: i64 = 60 * 86_400_000;
/// A search starts afresh after this many objects, well below the 25,000 that one can page through.
const LEG_OBJECTS: usize = 2000;
const IDS_PER_FETCH: usize = 100;

impl Subject {
    pub(super) const ALL: [Self; 2] = [Self::Orders, Self::Products];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Orders => "orders",
            Self::Products => "products",
        }
    }

    /// The topic whose mapping reads it.
    pub(super) const fn topic(self) -> &'static str {
        match self {
            Self::Orders => "orders/updated",
            Self::Products => "products/update",
        }
    }

    const fn id_prefix(self) -> &'static str {
        match self {
            Self::Orders => "gid://shopify/Order/",
            Self::Products => "gid://shopify/Product/",
        }
    }

    /// An unquoted time would be cut to its date, and products default to the active ones.
    pub(super) fn search(self, from_ms: i64, until_ms: i64) -> String {
        let [from, last] = [from_ms, until_ms - 1]
            .map(|ms| format_instant(ms.div_euclid(1000).saturating_mul(1_000_000_000)));
        let statuses =
            if self == Self::Products { " status:active,archived,draft,unlisted" } else { "" };
        format!("updated_at:>='{from}' updated_at:<='{last}'{statuses}")
    }

    /// An object of the API, with the names and words of a webhook.
    fn as_webhook(self, node: &Value) -> Value {
        let from_gid = node["id"].as_str().and_then(|gid| gid.strip_prefix(self.id_prefix()));
        let id = from_gid.map_or(node["legacyResourceId"].clone(), |id| json!(id));
        let id = id
            .as_str()
            .and_then(|id| id.parse::<u64>().ok().filter(|it| it.to_string() == id))
            .map_or(id.clone(), Value::from);
        let word = |name: &str| json!(node[name].as_str().map(str::to_lowercase));
        let mut body = json!({ "id": id, "admin_graphql_api_id": node["id"], "updated_at": node["updatedAt"] });
        if self == Self::Products {
            body["status"] = word("status");
            return body;
        }
        body["cancelled_at"] = node["cancelledAt"].clone();
        body["financial_status"] = word("displayFinancialStatus");
        body["fulfillment_status"] = match node["displayFulfillmentStatus"].as_str() {
            Some("FULFILLED") => "fulfilled".into(),
            Some("PARTIALLY_FULFILLED") => "partial".into(),
            Some("RESTOCKED") => "restocked".into(),
            // A webhook has one word for all the stages at which nothing has been shipped.
            _ => Value::Null,
        };
        body
    }
}

/// Asks whose token this is. A failure here says nothing that the next request would not, unless
/// the answer is needed to keep one shop's orders from being filed under another.
pub(super) fn identify(apis: &mut dyn Providers, access: &mut Access) -> Answer<Shop> {
    let shop = match apis.shop(access) {
        Err(error) if access.is_shared => return Err(error),
        answer => answer.unwrap_or_default(),
    };
    match &shop.domain {
        Some(domain) if access.is_shared && !domain.eq_ignore_ascii_case(&access.tenant) => {
            let problem = format!("the source's API address and token belong to {domain}");
            Err(ApiError::new(problem, "give this tenant an `api` of its own"))
        }
        _ => Ok(shop),
    }
}

impl Survey<'_> {
    /// The ledger's name for a subject, unless the source ignores it.
    pub(super) fn kind_of(&self, subject: Subject) -> Option<&str> {
        let mapping = self.source.mapping(self.source.dialect(), subject.topic());
        mapping.filter(|_| !self.source.ignores(subject.topic())).map(|mapping| &*mapping.kind)
    }

    /// Compares everything that changed in the window. `known` holds what the ledger has for it.
    pub(super) fn list_from_shopify(
        &mut self,
        subject: Subject,
        (mut from_ms, until_ms): (i64, i64),
        known: &[Object],
        report: Report<'_>,
    ) -> Result<(), Halt> {
        self.check_mapping(subject)?;
        let kind = self.kind_of(subject);
        let mut known: Vec<_> = known.iter().filter(|it| Some(&*it.kind) == kind).collect();
        known.sort_by_key(|object| object.changed_ms());
        let (mut rest, mut listed) = (&known[..], HashSet::new());
        loop {
            let search = subject.search(from_ms, until_ms);
            let (mut after, mut doubted, mut count) = (None, Vec::new(), 0);
            let reached_ms = loop {
                let began_ms = now_ms();
                let page =
                    self.apis.changed(&mut self.access, subject, &search, after.as_deref())?;
                // The search sorts by what it last indexed, so a single time may be far ahead.
                let times = page.items.iter().filter_map(|node| node["updatedAt"].as_str());
                let earliest = times.filter_map(parse_timestamp).min();
                let read_ms = earliest.map_or(from_ms, |time| time.as_millisecond());
                count += page.items.len();
                let mut fetched = self.read_nodes(subject, &page.items, began_ms);
                fetched.retain(|it| {
                    it.named().is_some_and(|named| {
                        listed.insert(named.key) && !self.findings.has_counted(&named.key)
                    })
                });
                doubted.extend(self.compare(&fetched, Via::Search)?);
                report(self.findings, from_ms, read_ms)?;
                if !advance(&mut after, page.next)? {
                    break None;
                }
                if count >= LEG_OBJECTS && (from_ms + 1000..until_ms).contains(&read_ms) {
                    break Some(read_ms);
                }
            };
            // What the search has passed over may be hidden by its lag, or have changed since.
            let is_passed = |it: &&Object| reached_ms.is_none_or(|ms| it.changed_ms() < ms);
            let passed;
            (passed, rest) = rest.split_at(rest.partition_point(is_passed));
            let unlisted = passed.iter().filter(|object| !listed.contains(&object.key));
            doubted.extend(unlisted.map(|object| (*object).clone()));
            self.fetch_from_shopify(&doubted)?;
            let Some(reached_ms) = reached_ms else { return Ok(()) };
            from_ms = reached_ms;
            report(self.findings, from_ms, from_ms)?;
        }
    }

    pub(super) fn fetch_from_shopify(&mut self, objects: &[Object]) -> Result<(), Halt> {
        let subject_of = |object: &Object| {
            Subject::ALL.into_iter().find(|it| self.kind_of(*it) == Some(&*object.kind))
        };
        let objects: Vec<_> = objects.iter().map(|it| (subject_of(it), it)).collect();
        let of = |subject| objects.iter().filter(move |it| it.0 == subject).map(|it| it.1);
        of(None).for_each(|object| self.findings.cannot_check(object, unfetchable()));
        for subject in Subject::ALL {
            for batch in of(Some(subject)).collect::<Vec<_>>().chunks(IDS_PER_FETCH) {
                self.check_mapping(subject)?;
                // One malformed id would fail the whole request.
                let is_id = |id: &str| {
                    id.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it))
                };
                let ids = batch.iter().map(|it| &it.object_id).filter(|id| is_id(id));
                let ids: Vec<_> = ids.map(|id| format!("{}{id}", subject.id_prefix())).collect();
                let began_ms = now_ms();
                let nodes = self.apis.current(&mut self.access, &ids)?;
                let fetched = self.read_nodes(subject, &nodes, began_ms);
                self.compare(&fetched, Via::Id)?;
                for object in batch {
                    if !self.findings.has_counted(&object.key) && !object.deleted {
                        self.findings.cannot_check(object, absent());
                    }
                }
            }
        }
        Ok(())
    }

    /// A repair must not blank a field that the user maps and the queries do not ask for.
    fn check_mapping(&self, subject: Subject) -> Answer<()> {
        let body = subject.as_webhook(&Value::Null);
        let mapping = self.source.mapping(self.source.dialect(), subject.topic());
        let mut pointers = mapping.into_iter().flat_map(|it| {
            let selectors = [&it.time, &it.version, &it.status].into_iter();
            selectors.flat_map(|it| it.pointers()).chain(it.id.iter().map(|pointer| &*pointer.0))
        });
        pointers.find(|pointer| body.pointer(pointer).is_none()).map_or(Ok(()), |pointer| {
            Err(unreadable(&format!("has no {pointer}, which the mapping reads")))
        })
    }

    fn read_nodes(&mut self, subject: Subject, nodes: &[Value], began_ms: i64) -> Vec<Fetched> {
        let (tenant, began) = (&*self.access.tenant, Time(began_ms).to_string());
        let mut read = Vec::new();
        for node in nodes {
            let body = subject.as_webhook(node);
            let id =
                format!("hookledger-{:x}", digest::number(&[tenant, &began, &body.to_string()]));
            let headers = [
                ("x-shopify-topic", RECONCILED),
                ("x-shopify-shop-domain", tenant),
                ("x-shopify-api-version", SHOPIFY_API_VERSION),
                ("x-shopify-webhook-id", &id),
                ("x-shopify-triggered-at", &began),
                (MAPPED_AS, subject.topic()),
            ];
            let fetched = Fetched::new(self.config, self.source, &headers, &body, began_ms);
            match fetched.fault() {
                Some(fault) => {
                    self.findings.leave_open(tenant, subject.as_str(), unreadable(&fault))
                }
                None => read.push(fetched),
            }
        }
        read
    }
}
