//! What the simulated providers send.

use fastrand::Rng;
use serde_json::json;

use crate::support::{Request, generic, shopify};

/// The first has counters for versions, and the shops have instants. The last starts unlisted.
pub const TENANTS: [&str; 3] = ["default", "a.myshopify.com", "b.myshopify.com"];
/// In the order of an order's life. The last is final.
pub const STATUSES: [&str; 3] = ["pending", "paid", "refunded"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Says {
    Snapshot { version: u8, status: usize, note: u8 },
    Delete,
    NoVersion,
    NotJson,
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    /// Unique within its tenant only.
    pub id: usize,
    pub tenant: usize,
    pub object: u8,
    pub says: Says,
}

impl Event {
    /// Objects come and go with `id`, and their few versions tie often.
    pub fn random(random: &mut Rng, tenant: usize, id: usize) -> Self {
        let says = match random.u8(..24) {
            0 => Says::NotJson,
            1 => Says::NoVersion,
            2 if tenant > 0 => Says::Delete,
            _ => {
                let (version, status, note) = (random.u8(1..5), random.usize(..3), random.u8(..2));
                Says::Snapshot { version, status, note }
            }
        };
        Self { id, tenant, object: ((id / 10) as u8).wrapping_add(random.u8(..2)), says }
    }

    pub fn source(&self) -> &'static str {
        if self.tenant == 0 { "partner" } else { "shop" }
    }

    /// Equal `copy` numbers give equal delivery ids.
    pub fn request(&self, copy: u8) -> Request {
        let Self { id, tenant, object, says } = *self;
        let mut body = match tenant {
            0 => json!({ "event_id": id, "order_id": object, "status": "paid" }),
            _ => json!({ "id": object }),
        };
        if let Says::Snapshot { version, status, note } = says {
            let (version, status) = match tenant {
                0 => (("version", json!(version)), ("status", STATUSES[status])),
                _ => (
                    ("updated_at", json!(format!("1970-01-01T00:00:0{version}Z"))),
                    ("financial_status", STATUSES[status]),
                ),
            };
            (body[version.0], body[status.0], body["note"]) =
                (version.1, status.1.into(), note.into());
        }
        let body = if says == Says::NotJson { format!("<{id}>") } else { body.to_string() };
        let delivery_id = format!("{id}-{copy}");
        let topic = if says == Says::Delete { "orders/delete" } else { "orders/updated" };
        match tenant {
            0 => generic(&delivery_id, body),
            _ => shopify(TENANTS[tenant], topic, &delivery_id, body).with("x-shopify-event-id", id),
        }
    }
}
