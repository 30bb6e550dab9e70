//! What is kept of a delivery, and how it is shown.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{column, shop};
use crate::support::{App, SHOP_A, SHOP_B, Site, shop_event, shop_order, stripe};

#[test]
fn a_delivery_keeps_its_bytes_and_evidence_but_no_credential() {
    let site = shop(&Site::source("billing", "stripe"));
    let server = site.serve();
    let body = r#"{ "id":820982911946154508, "u":"a\/b \u0026 c", "updated_at":"2026-01-01T00:00:00-05:00" }"#;
    let request = shop_event(SHOP_A, "orders/updated", body)
        .with("x-shopify-triggered-at", "2026-01-01T05:00:00.123456789Z")
        .with("authorization", "Bearer hush")
        .with("cookie", "hush")
        .with("x-shopify-access-token", "hush");
    server.deliver("shop/", &request);
    let event = stripe("{}");
    server.deliver(
        "billing",
        &event.clone().with("stripe-signature", format!("{},secret=hush", event.headers[0].1)),
    );
    site.processed();

    let shown = site.json("deliveries show 1");
    let expected = json!({
        "length": body.len(), "sha256": hex::encode(Sha256::digest(body)), "key": "main",
        "event_time": "2026-01-01T05:00:00.123456789Z", "api_version": "2026-07",
        "object": "order/820982911946154508", "version": "2026-01-01T05:00:00Z",
        "program_version": env!("CARGO_PKG_VERSION"),
    });
    expected.as_object().unwrap().iter().for_each(|(name, value)| assert_eq!(&shown[name], value));
    assert_eq!(shown["headers"]["x-shopify-topic"], "orders/updated");
    assert!(shown["rules_version"].is_string());
    let steps: Vec<_> = shown["story"].as_array().unwrap().iter().map(|it| &it["step"]).collect();
    assert_eq!(steps, ["received", "verified", "queued", "new"]);
    assert!(!format!("{shown}{}", site.json("deliveries show 2")).contains("hush"));

    assert_eq!(site.run("deliveries body 1").text(), body);
    assert!(site.lines("audit").iter().any(|it| it["action"] == "read body"));
    assert_eq!(site.run("deliveries show 9").code, 2);
}

#[test]
fn a_verdict_names_the_delivery_or_the_versions_behind_it() {
    let site = shop("");
    let server = site.serve();
    let paid = shop_order(SHOP_A, "orders/paid", 1, 9, "paid").with("x-shopify-event-id", "e");
    server.deliver("shop", &paid);
    server.deliver("shop", &paid);
    server.deliver("shop", &paid.clone().with("x-shopify-webhook-id", "another"));
    server.deliver(
        "shop",
        &shop_order(SHOP_A, "orders/create", 1, 3, "pending").with("x-shopify-event-id", "e"),
    );
    assert_eq!(
        column(&site, "verdict"),
        ["new", "duplicate_delivery", "duplicate_event", "stale_version"]
    );
    for id in 2..=4 {
        assert!(site.run(&format!("deliveries show {id}")).text().contains("delivery 1"));
    }
    let reason = column(&site, "reason")[3].to_string();
    assert!(reason.contains("00:00:03Z is older than version 2026-01-01T00:00:09Z"), "{reason}");
    let timeline = site.json("objects show order 1")["timeline"].to_string();
    assert!(timeline.contains("orders/paid") && timeline.contains("orders/create"));

    let count = |filter: &str| site.lines(&format!("deliveries list {filter}")).len();
    let filters = [
        "--topic orders/p*",
        "--verdict new",
        "--since 1h",
        "--until 1h",
        "--until 2999-01-01",
        "--limit 2",
    ];
    assert_eq!(filters.map(count), [3, 1, 4, 0, 4, 2]);
}

#[test]
fn a_senders_text_cannot_steer_the_terminal() {
    let site = Site::new(&Site::source("billing", "stripe"));
    let server = site.serve();
    let (text, data) =
        ("a\u{1b}[2J\u{0}\r", json!({ "id": "c\u{1b}", "object": "charge", "status": "\u{9b}" }));
    for topic in [text, "charge.updated"] {
        let event = json!({ "id": topic, "account": text, "type": topic, "created": 1, "data": { "object": data } });
        server.deliver("billing", &stripe(event.to_string()));
    }
    assert_eq!(column(&site, "verdict"), ["quarantined", "new"]);
    let commands = [
        "deliveries list",
        "deliveries show 1",
        "deliveries show 2",
        "objects list",
        "dead list",
        "status",
    ];
    let said = commands.map(|it| site.run(it).text().to_owned()).concat() + &server.stop();
    assert!(said.contains("[2J") && !said.contains(['\u{1b}', '\0', '\r', '\u{9b}']), "{said}");
}

#[test]
fn tail_follows_one_tenants_deliveries_and_attempts() {
    let app = App::answering(|_| 204);
    let site = shop(&format!(
        "[routes.app]\nsource = 'shop'\nurl = '{}'\ntopics = 'orders/paid'",
        app.url()
    ));
    let server = site.serve();
    server.deliver("shop", &shop_order(SHOP_A, "orders/create", 1, 1, "pending"));
    site.processed();
    let mut command = site.command(&format!("tail --json --tenant {SHOP_A}"));
    let mut tail = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(tail.stdout.take().unwrap()).lines();
    let mut next = || lines.next().unwrap().unwrap().parse::<Value>().unwrap();
    let first = next();
    server.deliver("shop", &shop_order(SHOP_B, "orders/paid", 1, 2, "paid"));
    server.deliver("shop", &shop_order(SHOP_A, "orders/paid", 1, 2, "paid"));
    let (second, attempt) = (next(), next());
    tail.kill().and(tail.wait()).unwrap();
    assert_eq!([&first["id"], &second["id"], &attempt["delivery"]], [1, 3, 3]);
    assert_eq!([&second["verdict"], &attempt["outcome"]], ["new", "HTTP 204"]);
}
