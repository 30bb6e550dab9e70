use serde_json::{Value, json};

use super::{assert_fails, event, folder, orders, result};
use crate::support::Site;

#[track_caller]
fn record(site: &Site, file: &str, delivery_id: impl Into<Value>, body: &str) -> String {
    site.write(file, json!({ "delivery_id": delivery_id.into(), "body": body }).to_string());
    let verdict = result(site, &format!("ledger --db hookledger.db --delivery {file}"));
    let reason = verdict["reason"].as_str().unwrap();
    let (stored, applied) = (!reason.starts_with("duplicate"), reason == "new");
    assert_eq!(verdict, json!({ "stored": stored, "applied": applied, "reason": reason }));
    reason.into()
}

#[test]
fn the_checks_run_in_the_order_of_the_contract() {
    let site = folder();
    let steps = [
        ("d1", event("e1", "o", 2), "new"),
        ("d1", event("e1", "o", 2), "duplicate_delivery"),
        ("d1", event("e2", "o", 9), "duplicate_delivery"),
        ("d2", event("e1", "o", 9), "duplicate_event"),
        ("d2", event("e1", "o", 9), "duplicate_delivery"),
        ("d3", event("e3", "o", 1), "stale_version"),
        ("d4", event("e4", "o", 2).replace("s2", "other"), "stale_version"),
        ("d5", event("e3", "o", 1), "duplicate_event"),
        ("d6", event("e2", "o", 10), "new"),
        ("d7", event("e7", "o", 9), "stale_version"),
        ("d8", event("d1", "p", 0), "new"),
    ];
    for (id, body, expected) in steps {
        assert_eq!(record(&site, "d.json", id, &body), expected, "{id} {body}");
    }
    assert_eq!(orders(&site), [["o", "10", "s10"], ["p", "0", "s0"]]);
}

#[test]
fn ids_are_text_and_other_fields_are_ignored() {
    let site = folder();
    let with = |fields: &str| format!(r#"{{"version": 1, "status": "paid", {fields}}}"#);
    let steps = [
        (json!(7), event(7, 7, 1), "new"),
        (json!("7"), event(8, 7, 2), "duplicate_delivery"),
        (json!("a"), event("7", 7, 2), "duplicate_event"),
        (json!("b"), event("07", "7", 1), "stale_version"),
        (json!("c"), with(r#""event_id": 9007199254740992, "order_id": 9007199254740992"#), "new"),
        (json!("d"), with(r#""event_id": 9007199254740993, "order_id": 9007199254740993"#), "new"),
        (json!("e"), with(r#""event_id": 7, "order_id": 8, "type": "other""#), "duplicate_event"),
        (json!("f"), with(r#""event_id": 9, "order_id": 7, "type": "a.b""#), "stale_version"),
        (json!("주문"), with(r#""event_id": 10, "order_id": "주문", "type": [1]"#), "new"),
    ];
    for (id, body, expected) in steps {
        assert_eq!(record(&site, "d.json", id, &body), expected, "{body}");
    }
    assert_eq!(orders(&site).len(), 4);
}

#[test]
fn a_body_that_is_no_event_is_an_error_and_takes_no_key() {
    let site = folder();
    site.write("bad.json", json!({ "delivery_id": "d", "body": "{\"event_id\": 1}" }).to_string());
    assert_fails(&site, "ledger --db hookledger.db --delivery bad.json", &["bad.json", "order_id"]);
    assert_eq!(record(&site, "good.json", "d", &event(1, 1, 1)), "new");
}

#[test]
fn twenty_processes_racing_on_a_new_database_give_one_new() {
    for (ids, loser) in [(1, "duplicate_delivery"), (20, "duplicate_event")] {
        let (site, start) = (&folder(), &std::sync::Barrier::new(20));
        let mut reasons = std::thread::scope(|scope| {
            let racers: [_; 20] = std::array::from_fn(|racer| {
                scope.spawn(move || {
                    start.wait();
                    record(site, &format!("{racer}.json"), racer % ids, &event("e", "o", 1))
                })
            });
            racers.map(|racer| racer.join().unwrap())
        });
        reasons.sort();
        assert_eq!(reasons[..], [vec![loser; 19], vec!["new"]].concat());
        assert_eq!(orders(site), [["o", "1", "s1"]]);
    }
}
