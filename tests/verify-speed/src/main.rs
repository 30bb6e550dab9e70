//! Nanoseconds to verify one delivery. Contenders take turns, and each one's best batch counts.

use std::hint::black_box;
use std::time::{Instant, UNIX_EPOCH};

use hookledger_core::{Headers, Key, KeyRing, Scheme, Window, sign, verify};
use sha2::{Digest, Sha256};
use stripe_webhook::WebhookError;

const SECRET: &str = "whsec_MTIzNDU2Nzg5MDEyMzQ1Njc4OTAxMjM0";
const NAMES: [&str; 4] =
    ["raw sha2", "hookledger-core", "async-stripe-webhook", "standardwebhooks"];

fn main() {
    let columns = [256, 2048, 65_536].map(measure);
    println!("| ns a call | 256 B | 2 KiB | 64 KiB |\n|---|--:|--:|--:|");
    for (index, name) in NAMES.iter().enumerate() {
        println!(
            "| {name} | {} |",
            columns.map(|times| format!("{:.0}", times[index])).join(" | ")
        );
    }
    println!(
        "\nAt 2 KiB the core takes {:.2} times as long as raw sha2.",
        columns[1][1] / columns[1][0]
    );
}

fn measure(bytes: usize) -> [f64; 4] {
    let (body, now_s) = ("x".repeat(bytes), UNIX_EPOCH.elapsed().unwrap().as_secs());
    let body = &*body;
    let key = Key::new(SECRET.as_bytes());
    let signature = sign(&Scheme::STRIPE, &key, now_s, b"", b"", body.as_bytes()).to_string();
    let (keys, window) = (KeyRing::<1>::of(key), Window { now_s, tolerance_s: 300 });

    let standard = standardwebhooks::Webhook::new(SECRET).unwrap();
    let mut headers = http::HeaderMap::new();
    headers.insert("webhook-id", "msg_1".parse().unwrap());
    headers.insert("webhook-timestamp", now_s.into());
    headers.insert(
        "webhook-signature",
        standard.sign("msg_1", now_s as i64, body.as_bytes()).unwrap().parse().unwrap(),
    );

    let contenders: [&dyn Fn() -> bool; 4] = [
        &|| black_box(Sha256::digest(black_box(body))).len() == 32,
        &|| {
            verify(
                &Scheme::STRIPE,
                &keys,
                &Headers::new(black_box(signature.as_bytes())),
                window,
                black_box(body.as_bytes()),
            )
            .is_ok()
        },
        // It checks the time after the signature, so a wrong clock stops it short of its JSON parse.
        &|| {
            let result = stripe_webhook::Webhook::construct_event_with_timestamp(
                black_box(body),
                black_box(&signature),
                SECRET,
                0,
            );
            matches!(result, Err(WebhookError::BadTimestamp(_)))
        },
        &|| standard.verify(black_box(body.as_bytes()), &headers).is_ok(),
    ];
    let (calls, mut best) = (1_000_000 / bytes, [f64::MAX; 4]);
    for _ in 0..300 {
        for (best, contender) in best.iter_mut().zip(contenders) {
            let began = Instant::now();
            assert!((0..calls).all(|_| contender()));
            *best = best.min(began.elapsed().as_nanos() as f64 / calls as f64);
        }
    }
    best
}
