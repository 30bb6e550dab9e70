//! Nothing authentic is dropped, and nothing unreadable holds up the rest.

use serde_json::json;

use super::{column, shop};
use crate::support::{App, SHOP_A, SHOP_B, Site, shop_event, shop_order};

#[test]
fn each_fault_is_acknowledged_kept_and_quarantined_under_its_class() {
    let app = App::answering(|_| 200);
    let site = shop(&format!(
        "unknown_tenants = 'quarantine'\nowner = 'shop-team'\ntenants.'{SHOP_A}' = {{}}\n\
         ignore_topics = ['orders/paid']\n\
         [routes.app]\nsource = 'shop'\ntopics = ['orders/*', 'shop/*']\nurl = '{}'",
        app.url()
    ));
    let server = site.serve();
    let body = |body: &[u8]| shop_event(SHOP_A, "orders/updated", body);
    let order = |topic| shop_order(SHOP_A, topic, 1, 0, "paid");
    let cases = [
        (body(b""), "empty_body"),
        (body(br#"{"id": 1, "note": "cut"#), "truncated"),
        (body(b"{\"id\": \"\xff\"}"), "not_utf8"),
        (body(b"<order/>"), "not_json"),
        (body(&[vec![b'['; 50_000], vec![b']'; 50_000]].concat()), "too_deep"),
        (body(br#"{"updated_at": "2026-01-01T00:00:00Z"}"#), "missing_id"),
        (body(br#"{"id": "", "updated_at": "2026-01-01T00:00:00Z"}"#), "missing_id"),
        (body(br#"{"id": 2, "updated_at": "yesterday"}"#), "no_version"),
        (order("orders/updated").without("x-shopify-webhook-id"), "missing_header"),
        (order("orders/updated").without("x-shopify-api-version"), "missing_header"),
        (order(""), "missing_header"),
        (shop_order(SHOP_B, "orders/updated", 1, 0, "paid"), "unknown_tenant"),
        (order("draft_orders/update"), "unknown_topic"),
        (order("hookledger/alert"), "reserved_topic"),
        (order("orders/delete"), "suspect_delete"),
        (
            shop_event(SHOP_A, "shop/redact", json!({ "shop_domain": SHOP_B }).to_string()),
            "tenant_mismatch",
        ),
    ];
    cases.iter().for_each(|(request, _)| server.deliver("shop", request));
    server.deliver("shop", &order("orders/paid"));
    server.deliver("shop", &order("orders/create"));

    assert_eq!(column(&site, "verdict")[cases.len()..], ["ignored", "new"]);
    let letters = site.lines("dead list");
    assert_eq!(letters.len(), cases.len());
    for (letter, (request, class)) in letters.iter().zip(&cases) {
        assert_eq!([&letter["class"], &letter["owner"]], [class, "shop-team"], "{letter}");
        assert!(letter["last_error"] != "" && letter["next_step"] != "");
        assert_eq!(
            site.run(&format!("deliveries body {}", letter["delivery"])).stdout,
            request.body
        );
    }
    assert_eq!([&letters[0]["retryable"], &letters[12]["retryable"]], [false, true]);
    site.forwarded();
    assert_eq!(app.received().len(), 1);
    assert_eq!(site.json("objects list --unsettled")["id"], "2");
}

#[test]
fn a_retry_classifies_afresh_under_the_current_configuration() {
    let site = shop("");
    let server = site.serve();
    let [one, other] = [1, 2].map(|id| shop_order(SHOP_A, "draft_orders/update", id, 0, "open"));
    for request in [&one, &other, &shop_event(SHOP_A, "orders/paid", "")] {
        server.deliver("shop", request);
    }
    site.processed();
    let retry = || site.json("dead retry --execute --reason mapped");
    assert_eq!(retry(), json!({ "retried": 0, "resolved": 0, "unchanged": 3, "left": 3 }));

    let mapping = "objects = [{ topics = 'draft_orders/*', kind = 'draft', id = '/id', time = '/updated_at' }]";
    site.configure(&(Site::source("shop", "shopify") + mapping));
    server.stop();
    let server = site.serve();
    // A quarantined delivery holds no key, so the provider's own resend counts.
    server.deliver("shop", &one);
    site.processed();
    let preview = site.lines("dead retry");
    assert_eq!(
        [&preview[0]["would"], &preview[1]["object"]],
        ["close it as a duplicate of delivery 4", "draft/2"]
    );
    assert_eq!(retry(), json!({ "retried": 1, "resolved": 1, "unchanged": 1, "left": 1 }));
    site.json("dead resolve delivery-3 --execute --reason empty");
    assert_eq!(column(&site, "verdict"), ["duplicate_delivery", "new", "resolved", "new"]);
    let rules = column(&site, "rules_version");
    assert!(rules[1] == rules[3] && rules[1] != rules[2]);
    let counts = &site.json("status")["deliveries"];
    assert_eq!(["accepted", "new", "resolved", "quarantined"].map(|it| &counts[it]), [4, 2, 1, 0]);
}
