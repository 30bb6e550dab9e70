//! Shopify deliveries for tests about something other than their details.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::json;

use super::{Request, hmac, shopify};

pub const SHOP_A: &str = "a.myshopify.com";
pub const SHOP_B: &str = "b.myshopify.com";

/// A delivery with an id of its own.
pub fn shop_event(shop: &str, topic: &str, body: impl AsRef<[u8]>) -> Request {
    shopify(shop, topic, &fastrand::u64(..).to_string(), body)
}

/// An order as it was `second` seconds into 2026.
pub fn shop_order(shop: &str, topic: &str, id: usize, second: u32, status: &str) -> Request {
    let time = format!("2026-01-01T00:00:{second:02}Z");
    let order = json!({ "id": id, "financial_status": status, "updated_at": time });
    shop_event(shop, topic, order.to_string())
}

pub fn shop_signature(secret: &str, body: &[u8]) -> String {
    BASE64_STANDARD.encode(hmac(secret, &[body]))
}

impl Request {
    /// A Shopify delivery, under another secret.
    pub fn signed_with(self, secret: &str) -> Self {
        let signature = shop_signature(secret, &self.body);
        self.with("x-shopify-hmac-sha256", signature)
    }
}
