//! Deliveries signed with [`SECRET`], by the providers' published formulas.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use hmac::{Hmac, KeyInit, Mac};

use super::{Request, SECRET};

pub fn now_s() -> u64 {
    std::time::UNIX_EPOCH.elapsed().unwrap().as_secs()
}

pub fn hmac(key: impl AsRef<[u8]>, parts: &[&[u8]]) -> Vec<u8> {
    let mac = Hmac::<sha2::Sha256>::new_from_slice(key.as_ref()).unwrap();
    mac.chain_update(parts.concat()).finalize().into_bytes().to_vec()
}

pub fn generic(delivery_id: &str, body: impl AsRef<[u8]>) -> Request {
    Request::new(&body).with("x-signature", timed(body.as_ref())).with("x-delivery-id", delivery_id)
}

pub fn stripe(body: impl AsRef<[u8]>) -> Request {
    Request::new(&body).with("stripe-signature", timed(body.as_ref()))
}

pub fn shopify(shop: &str, topic: &str, webhook_id: &str, body: impl AsRef<[u8]>) -> Request {
    Request::new(&body)
        .with("x-shopify-hmac-sha256", BASE64_STANDARD.encode(hmac(SECRET, &[body.as_ref()])))
        .with("x-shopify-shop-domain", shop)
        .with("x-shopify-topic", topic)
        .with("x-shopify-webhook-id", webhook_id)
        .with("x-shopify-api-version", "2026-07")
}

fn timed(body: &[u8]) -> String {
    let time = now_s();
    format!("t={time},v1={}", hex::encode(hmac(SECRET, &[format!("{time}.").as_bytes(), body])))
}
