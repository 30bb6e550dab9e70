//! One shop's Admin GraphQL API. It pages, throttles, lags and expires tokens, and fails silently
//! where Shopify does: on an unquoted time, on products that are not active, and on old orders.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{DAY, ago};
use crate::support::{App, Message, Request, Site, shopify};

pub const SHOP: &str = "a.myshopify.com";

/// An order, or a product if its status is one of a product's.
#[derive(Clone)]
pub struct Item {
    pub id: u64,
    pub status: &'static str,
    pub created_s: i64,
    pub updated_s: i64,
    /// The time under which the search knows it, if it does yet.
    pub indexed_s: Option<i64>,
}

#[derive(Default)]
pub struct State {
    pub items: BTreeMap<u64, Item>,
    pub scopes: Vec<&'static str>,
    pub subscriptions: Vec<Value>,
    /// A query that asks for more objects at once is refused.
    pub max_cost: usize,
    /// Whether every third request is throttled, and a token lasts for five.
    pub is_harsh: bool,
    /// After this many more requests, all get this answer.
    pub outage: Option<(usize, u16, Value)>,
    pub requests: usize,
    token_file: PathBuf,
}

pub struct Shopify {
    pub app: App,
    state: Arc<Mutex<State>>,
}

impl Item {
    pub fn new(id: u64, status: &'static str, updated_s: i64) -> Self {
        Self { id, status, created_s: updated_s, updated_s, indexed_s: Some(updated_s) }
    }

    pub fn webhook(&self) -> Request {
        let offset = jiff::tz::offset(-5);
        let time = Timestamp::from_second(self.updated_s).unwrap().display_with_offset(offset);
        let (topic, field) = match self.kind() {
            "Order" => ("orders/updated", "financial_status"),
            _ => ("products/update", "status"),
        };
        let note = fastrand::u64(..);
        let body = json!({ "id": self.id, "updated_at": time.to_string(), field: self.status, "note": note });
        shopify(SHOP, topic, &note.to_string(), body.to_string())
    }

    fn kind(&self) -> &'static str {
        if ["active", "draft", "archived"].contains(&self.status) { "Product" } else { "Order" }
    }

    fn gid(&self) -> String {
        format!("gid://shopify/{}/{}", self.kind(), self.id)
    }

    /// With only the fields that `query` names.
    fn node(&self, query: &str) -> Value {
        let status = if self.kind() == "Order" { "displayFinancialStatus" } else { "status" };
        let mut node = json!({
            "id": self.gid(),
            "legacyResourceId": self.id.to_string(),
            "updatedAt": Timestamp::from_second(self.updated_s).unwrap().to_string(),
            status: self.status.to_uppercase(),
            "displayFulfillmentStatus": "PARTIALLY_FULFILLED",
        });
        node.as_object_mut().unwrap().retain(|name, _| query.contains(name));
        node
    }
}

impl Shopify {
    /// A shop, and a site whose source `shop` asks it. `more` follows that source's settings.
    pub fn with_site(more: &str) -> (Self, Site) {
        let scopes = vec!["read_orders", "write_products"];
        let state = Arc::new(Mutex::new(State { scopes, max_cost: 250, ..State::default() }));
        let shared = state.clone();
        let app = App::new(move |request| {
            let (status, body) = shared.lock().unwrap().answer(request);
            (status, Request::new(body.to_string()))
        });
        let api = format!(
            "api = {{ url = 'http://{}', token = {{ command = ['cat', '{{tenant}}.token'] }} }}",
            app.address
        );
        let site = Site::new(&format!("{}{api}\n{more}", Site::source("shop", "shopify")));
        let mock = Self { app, state };
        mock.state().token_file = site.path(&format!("{SHOP}.token"));
        mock.state().renew_token();
        (mock, site)
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Changes an item, and returns the webhook that says so.
    pub fn put(&self, item: Item) -> Request {
        self.state().items.insert(item.id, item.clone());
        item.webhook()
    }

    pub fn truth(&self) -> Vec<(String, String)> {
        let state = self.state();
        let mut rows: Vec<_> =
            state.items.values().map(|it| (it.id.to_string(), it.status.to_owned())).collect();
        rows.sort();
        rows
    }
}

pub fn error(code: &str) -> Value {
    json!({ "errors": [{ "message": "No.", "extensions": { "code": code } }] })
}

impl State {
    fn renew_token(&self) {
        std::fs::write(&self.token_file, format!("shpat_{}\r\n", self.requests)).unwrap();
    }

    fn answer(&mut self, request: &Message) -> (u16, Value) {
        assert_eq!(request.target, "/admin/api/2026-07/graphql.json");
        let token = std::fs::read_to_string(&self.token_file).unwrap();
        if request.header("x-shopify-access-token") != Some(token.trim()) {
            return (401, json!({ "errors": "[API] Invalid API key or access token" }));
        }
        self.requests += 1;
        match &mut self.outage {
            Some((0, status, body)) => return (*status, body.clone()),
            Some((left, ..)) => *left -= 1,
            None => {}
        }
        if self.is_harsh && self.requests.is_multiple_of(5) {
            self.renew_token();
        }
        if self.is_harsh && self.requests.is_multiple_of(3) {
            let bucket = json!({ "maximumAvailable": 2000.0, "currentlyAvailable": 52, "restoreRate": 2000.0 });
            let mut answer = error("THROTTLED");
            answer["extensions"] =
                json!({ "cost": { "requestedQueryCost": 252, "throttleStatus": bucket } });
            return (200, answer);
        }
        let request = request.json();
        let data = self.run(request["query"].as_str().unwrap(), &request["variables"]);
        (200, data.map_or_else(error, |data| json!({ "data": data })))
    }

    fn run(&self, query: &str, variables: &Value) -> Result<Value, &'static str> {
        if query.contains("currentAppInstallation") {
            let scopes: Vec<_> = self.scopes.iter().map(|it| json!({ "handle": it })).collect();
            let app = json!({ "accessScopes": scopes });
            return Ok(
                json!({ "shop": { "myshopifyDomain": SHOP }, "currentAppInstallation": app }),
            );
        }
        if let Some(ids) = variables["ids"].as_array() {
            let node =
                |id: &Value| self.visible().find(|it| *id == it.gid()).map(|it| it.node(query));
            let nodes = json!({ "nodes": ids.iter().map(node).collect::<Vec<_>>() });
            return if ids.len() > self.max_cost { Err("MAX_COST_EXCEEDED") } else { Ok(nodes) };
        }
        let (field, all) = match ["orders", "products"].into_iter().find(|it| query.contains(it)) {
            Some(field) if !self.scopes.iter().any(|it| it.ends_with(field)) => {
                return Err("ACCESS_DENIED");
            }
            Some(field) => (field, self.search(field, query, variables["q"].as_str().unwrap())),
            None => ("webhookSubscriptions", self.subscriptions.clone()),
        };
        let first = variables["first"].as_u64().unwrap() as usize;
        if first > self.max_cost {
            return Err("MAX_COST_EXCEEDED");
        }
        let start = variables["after"].as_str().map_or(0, |cursor| cursor.parse().unwrap());
        let end = all.len().min(start + first);
        let info = json!({ "hasNextPage": end < all.len(), "endCursor": end.to_string() });
        Ok(json!({ field: { "nodes": all[start..end], "pageInfo": info } }))
    }

    fn visible(&self) -> impl Iterator<Item = &Item> {
        let (all, horizon_s) = (self.scopes.contains(&"read_all_orders"), ago(60 * DAY));
        self.items
            .values()
            .filter(move |it| all || it.kind() == "Product" || it.created_s > horizon_s)
    }

    fn search(&self, field: &str, query: &str, search: &str) -> Vec<Value> {
        let term = |name: &str| search.split(' ').find_map(|term| term.strip_prefix(name));
        let time = |name| {
            let text: &str = term(name).unwrap();
            let quoted = text.strip_prefix('\'').and_then(|text| text.strip_suffix('\''));
            let text = quoted.map_or_else(|| format!("{}T00:00:00Z", &text[..10]), str::to_owned);
            text.parse::<Timestamp>().unwrap().as_second()
        };
        let window = time("updated_at:>=")..=time("updated_at:<=");
        let matches = |item: &&Item| {
            let is_wanted = match item.kind() {
                "Order" => field == "orders",
                _ => {
                    field == "products" && term("status:").unwrap_or("active").contains(item.status)
                }
            };
            is_wanted && item.indexed_s.is_some_and(|time| window.contains(&time))
        };
        let mut found: Vec<_> = self.visible().filter(matches).collect();
        if query.contains("sortKey: UPDATED_AT") {
            found.sort_by_key(|item| item.indexed_s);
        }
        found.iter().map(|item| item.node(query)).collect()
    }
}
