//! Shuffled and duplicated histories of many tenants, against a model that sees only the set of events.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{InProcess, Request, Site, shopify};

/// In the order of the preset. The last two are final.
const STATUSES: [&str; 4] = ["pending", "paid", "refunded", "voided"];
const ARRIVAL_ORDERS: usize = 6;

/// Each field has so few values that ties are common.
#[derive(Clone, Copy, Debug)]
struct Event {
    shop: u8,
    order: u8,
    is_delete: bool,
    second: u8,
    status: usize,
    triggered: Option<u8>,
    note: u8,
}

impl Event {
    fn random(random: &mut fastrand::Rng) -> Self {
        Self {
            shop: random.u8(..3),
            order: random.u8(..12),
            is_delete: random.u8(..25) == 0,
            second: random.u8(..2),
            status: random.usize(..4).min(random.usize(..4)),
            triggered: (random.u8(..3) == 0).then(|| random.u8(1..3)),
            note: random.u8(..2),
        }
    }

    fn request(&self, event_id: usize, webhook_id: &str, zone: bool) -> Request {
        // One instant in two spellings would be two contents, so the spelling goes by the shop.
        let time = match zone {
            true => format!("2025-12-31T19:00:0{}-05:00", self.second),
            false => format!("2026-01-01T00:00:0{}Z", self.second),
        };
        let (topic, body) = match self.is_delete {
            true => ("orders/delete", json!({ "id": self.order })),
            false => (
                ["orders/updated", "orders/paid"][event_id % 2],
                json!({ "id": self.order, "updated_at": time, "financial_status": STATUSES[self.status], "note": self.note }),
            ),
        };
        let request = shopify(&self.tenant(), topic, webhook_id, body.to_string());
        let triggered = self.triggered.map(|tenth| format!("2026-01-01T00:00:09.{tenth}Z"));
        request
            .with("x-shopify-event-id", event_id)
            .with("x-shopify-triggered-at", triggered.unwrap_or_default())
    }

    fn tenant(&self) -> String {
        format!("s{}.myshopify.com", self.shop)
    }
}

/// One order's version, status and whether it is unsettled, by the rules as they are documented.
fn model(events: &[Event]) -> Value {
    if events.iter().any(|event| event.is_delete) {
        return json!("deleted");
    }
    let rank = |event: &&Event| (event.second, event.status, event.triggered);
    let top = events.iter().max_by_key(rank).unwrap();
    let is_tied = events.iter().any(|event| rank(&event) == rank(&top) && event.note != top.note);
    let left_final = top.status < 2 && events.iter().any(|event| event.status >= 2);
    json!([
        format!("2026-01-01T00:00:0{}Z", top.second),
        STATUSES[top.status],
        is_tied || left_final
    ])
}

#[test]
fn every_order_of_arrival_gives_the_models_state() {
    let mut kinds = BTreeMap::new();
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let events: Vec<_> = (0..150).map(|_| Event::random(&mut random)).collect();
        let mut histories = BTreeMap::<_, Vec<_>>::new();
        for event in &events {
            histories.entry((event.tenant(), event.order.to_string())).or_default().push(*event);
        }
        // Each order of arrival goes to a source of its own, in one database.
        let sources: Vec<_> = (0..ARRIVAL_ORDERS).map(|number| format!("s{number}")).collect();
        let it = InProcess::new(
            &sources.iter().map(|name| Site::source(name, "shopify")).collect::<String>(),
        );
        for source in &sources {
            let mut arrivals = Vec::new();
            for (id, event) in events.iter().enumerate() {
                for _ in 0..random.u8(1..4) {
                    arrivals.push(event.request(
                        id,
                        &format!("{id}-{}", random.bool()),
                        event.shop == 0,
                    ));
                }
            }
            random.shuffle(&mut arrivals);
            let batches = arrivals.chunks(random.usize(5..100));
            let verdicts = batches.flat_map(|batch| it.ingest(source, batch));
            assert_eq!(verdicts.filter(|it| !it.starts_with("duplicate")).count(), events.len());
        }

        let objects = it.site.lines("objects list --limit 0");
        assert_eq!(objects.len(), histories.len() * ARRIVAL_ORDERS);
        for object in objects {
            let [tenant, id] =
                ["tenant", "id"].map(|name| object[name].as_str().unwrap().to_owned());
            let history = &histories[&(tenant, id)];
            let state = match object["deleted"] == true && object["unsettled"] == false {
                true => json!("deleted"),
                false => json!([object["version"], object["status"], object["unsettled"]]),
            };
            assert_eq!(state, model(history), "seed {seed}: {object}\n{history:#?}");
            *kinds.entry(state[2].to_string()).or_insert(0) += 1;
        }
    }
    assert!(kinds.len() == 3 && kinds.values().all(|count| *count > 50), "{kinds:?}");
}
