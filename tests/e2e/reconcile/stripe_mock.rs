//! Stripe's events and invoices. It pages, throttles, forgets after 30 days, and shows a connected
//! account's only to a request that names the account.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

use super::{DAY, ago};
use crate::support::{App, Message, Request, Site, stripe};

pub const KEY: &str = "sk_test_0123456789";

#[derive(Default)]
pub struct State {
    /// In the order in which they happened.
    pub events: Vec<Value>,
    /// Whether every third request is throttled.
    pub is_harsh: bool,
    /// Lists of events from this time on fail.
    pub fails_from_s: Option<i64>,
    emitted: usize,
    requests: usize,
}

pub struct Stripe {
    pub app: App,
    state: Arc<Mutex<State>>,
}

impl Stripe {
    pub fn new() -> Self {
        let state = Arc::<Mutex<State>>::default();
        let shared = state.clone();
        let app = App::new(move |request| {
            let (status, body) = shared.lock().unwrap().answer(request);
            (status, Request::new(format!("{body:#}")))
        });
        Self { app, state }
    }

    /// The source `billing`, to which more settings can be appended.
    pub fn source(&self) -> String {
        let url = format!("http://{}", self.app.address);
        let source = Site::source("billing", "stripe");
        format!("{source}api = {{ url = '{url}', token = {{ file = 'api.key' }} }}\n")
    }

    pub fn site(&self, more: &str) -> Site {
        let site = Site::new(&format!("{}{more}", self.source()));
        site.write("api.key", format!("\u{feff}{KEY}\r\n"));
        site
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    /// Changes an invoice of the key's own account, and returns the webhook that says so.
    pub fn update(&self, id: &str, status: &str, created_s: i64) -> Request {
        self.emit(None, "invoice.updated", id, status, created_s)
    }

    pub fn emit(
        &self,
        account: Option<&str>,
        topic: &str,
        id: &str,
        status: &str,
        created_s: i64,
    ) -> Request {
        let State { events, emitted, .. } = &mut *self.state();
        let invoice = json!({ "id": id, "object": "invoice", "status": status, "total": emitted });
        let mut event = json!({
            "id": format!("evt_{emitted}"), "object": "event", "type": topic,
            "created": created_s, "livemode": false, "pending_webhooks": 1,
            "data": { "object": invoice },
        });
        account.into_iter().for_each(|account| event["account"] = account.into());
        events.push(event.clone());
        *emitted += 1;
        stripe(event.to_string())
    }

    pub fn truth(&self) -> Vec<(String, String)> {
        let text =
            |event: &Value, name: &str| event["data"]["object"][name].as_str().unwrap().to_owned();
        let state = self.state();
        let last = state.events.iter().map(|event| (text(event, "id"), text(event, "status")));
        last.collect::<std::collections::BTreeMap<_, _>>().into_iter().collect()
    }
}

impl State {
    fn answer(&mut self, request: &Message) -> (u16, Value) {
        let error = |status, code: &str| {
            let message = format!("{:?}", request.header("authorization"));
            (status, json!({ "error": { "code": code, "message": message } }))
        };
        self.requests += 1;
        if request.header("authorization") != Some(&format!("Bearer {KEY}")) {
            return error(401, "api_key_expired");
        }
        if self.is_harsh && self.requests.is_multiple_of(3) {
            return error(429, "rate_limit");
        }
        let account = request.header("stripe-account");
        let events = self.events.iter().rev().filter(|event| event["account"].as_str() == account);
        if request.target.ends_with("_refused") {
            return error(400, "invalid_request_error");
        }
        if let Some(id) = request.target.strip_prefix("/v1/invoices/") {
            let invoice = events.map(|event| &event["data"]["object"]).find(|it| it["id"] == id);
            return invoice.map_or(error(404, "resource_missing"), |it| (200, it.clone()));
        }
        let query = request.target.strip_prefix("/v1/events?").unwrap().split('&');
        let query: HashMap<_, _> = query.map(|pair| pair.split_once('=').unwrap()).collect();
        let number = |name| query[name].parse::<i64>().unwrap();
        if number("limit") > 100 || self.fails_from_s.is_some_and(|s| number("created[lte]") >= s) {
            return error(400, "parameter_invalid_integer");
        }
        let window = number("created[gte]").max(ago(30 * DAY))..=number("created[lte]");
        let mut found: Vec<_> = events
            .filter(|it| window.contains(&it["created"].as_i64().unwrap()))
            .cloned()
            .collect();
        found.sort_by_key(|event| -event["created"].as_i64().unwrap());
        if let Some(last) = query.get("starting_after") {
            found.drain(..=found.iter().position(|event| event["id"] == *last).unwrap());
        }
        let has_more = found.len() > number("limit") as usize;
        found.truncate(number("limit") as usize);
        for event in &mut found {
            event["pending_webhooks"] = 0.into();
            event.as_object_mut().unwrap().remove("account");
        }
        (200, json!({ "object": "list", "has_more": has_more, "data": found }))
    }
}
