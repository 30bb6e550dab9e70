use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{Listener, assert_fails, call, digest, event, folder, orders, result};
use crate::support::{Request, SECRET, Site, generic};

const REPLAY: &str = "replay_day --deliveries deliveries.json --db hookledger.db --out result.json";

fn fetch_day(site: &Site, flags: &str) -> Value {
    let day =
        Listener::start(site, &format!("sender --secret {SECRET} {flags}")).get("/deliveries");
    site.write("deliveries.json", &day.body);
    day.json()
}

fn read(site: &Site, name: &str) -> String {
    std::fs::read_to_string(site.path(name)).unwrap()
}

fn the_days_counts() -> Value {
    json!({
        "deliveries": 41, "accepted": 37, "rejected_signature": 2, "rejected_stale": 2,
        "duplicate_delivery": 4, "duplicate_event": 3, "stored": 30, "applied": 20,
        "stale_version": 10, "orders": 10,
    })
}

#[test]
fn the_sender_signs_its_day_with_the_demo_secret_that_it_prints() {
    let site = folder();
    let sender = Listener::start(&site, "sender");
    assert_eq!(sender.get("/health").json(), json!({ "ok": true, "events": 30, "deliveries": 41 }));
    site.write("deliveries.json", sender.get("/deliveries").body);
    site.write("secret.txt", sender.said.lines().next().unwrap().rsplit(' ').next().unwrap());
    assert_eq!(result(&site, REPLAY), the_days_counts());
}

#[test]
fn the_day_holds_what_the_contract_says() {
    let day = fetch_day(&folder(), "--now 1700000000");
    assert_eq!([&day["now"], &day["tolerance"]], [1_700_000_000, 300]);
    let (mut ids, mut events, mut counts) = (BTreeSet::new(), BTreeSet::new(), BTreeMap::new());
    let mut arrivals = BTreeMap::<_, Vec<_>>::new();
    for file in day["deliveries"].as_array().unwrap() {
        let [id, signature, body] =
            ["delivery_id", "signature", "body"].map(|name| file[name].as_str().unwrap());
        let (time, hex) = signature.strip_prefix("t=").unwrap().split_once(",v1=").unwrap();
        let event: Value = body.parse().unwrap();
        let branch = if hex != digest(time, body) {
            "forged"
        } else if time.parse::<u64>().unwrap().abs_diff(1_700_000_000) > 300 {
            "replayed"
        } else if !ids.insert(id) {
            "retransmitted"
        } else if !events.insert(event["event_id"].to_string()) {
            "resent"
        } else {
            let version = event["version"].as_i64().unwrap();
            arrivals.entry(event["order_id"].to_string()).or_default().push(version);
            "event"
        };
        *counts.entry(branch).or_insert(0) += 1;
    }
    let expected =
        json!({ "event": 30, "retransmitted": 4, "resent": 3, "replayed": 2, "forged": 2 });
    assert_eq!(json!(counts), expected);
    assert_eq!((arrivals.len(), arrivals.values().collect::<BTreeSet<_>>().len()), (10, 6));
    let is_record = |all: &[i64], at: usize| all[..at].iter().all(|it| *it < all[at]);
    let applied = arrivals.values().flat_map(|all| (0..3).filter(|at| is_record(all, *at)));
    assert_eq!(the_days_counts()["applied"], applied.count());
}

#[test]
fn the_day_gives_the_same_counts_live_and_replayed() {
    let (live, replayed) = (folder(), folder());
    let day = fetch_day(&replayed, "");
    assert_eq!(result(&replayed, REPLAY), the_days_counts());
    assert_eq!(read(&replayed, "result.json").parse::<Value>().unwrap(), the_days_counts());

    let receiver = Listener::receiver(&live);
    let post = |file: &Value| {
        let request = Request::new(file["body"].as_str().unwrap())
            .with("X-Delivery-Id", file["delivery_id"].as_str().unwrap())
            .with("X-Signature", file["signature"].as_str().unwrap());
        receiver.post(&request).json()["reason"].clone()
    };
    let reasons: Vec<_> = day["deliveries"].as_array().unwrap().iter().map(post).collect();
    let count = |reason: &str| reasons.iter().filter(|it| *it == reason).count();
    let mut counts = result(&live, "receiver --drain --db hookledger.db");
    let fields = counts.as_object_mut().unwrap();
    assert_eq!(fields.remove("quarantined").unwrap(), 0);
    counts["accepted"] = fields.remove("drained").unwrap();
    counts["deliveries"] = reasons.len().into();
    counts["rejected_signature"] = count("bad_signature").into();
    counts["rejected_stale"] = count("stale").into();
    assert_eq!(counts, the_days_counts());
    assert_eq!(orders(&live), orders(&replayed));
    assert!(orders(&live).iter().all(|order| order[1] == "3"));
}

#[test]
fn every_arrival_order_with_duplicates_ends_at_the_newest_version() {
    // Every sequence of six arrivals in which each of four versions occurs, one order for each.
    let sequences =
        (0..4i64.pow(6)).map(|code| [0, 1, 2, 3, 4, 5].map(|at| (code >> (2 * at)) % 4 + 1));
    let sequences = sequences.filter(|it| (1..=4).all(|version| it.contains(&version)));
    let (mut deliveries, mut expected) = (Vec::new(), BTreeMap::new());
    for (order, sequence) in sequences.enumerate() {
        for (at, version) in sequence.into_iter().enumerate() {
            let (event_id, before) = (format!("{order}-{version}"), &sequence[..at]);
            let (id, verdict) = match before.contains(&version) {
                true if at % 2 == 0 => (event_id.clone(), "duplicate_delivery"),
                true => (format!("{event_id}-{at}"), "duplicate_event"),
                false if before.iter().any(|it| *it > version) => {
                    (event_id.clone(), "stale_version")
                }
                false => (event_id.clone(), "applied"),
            };
            *expected.entry(verdict).or_insert(0) += 1;
            let body = event(event_id, order, version);
            let signature = format!("t=9,v1={}", digest(9, &body));
            deliveries.push(json!({ "delivery_id": id, "signature": signature, "body": body }));
        }
    }
    let site = folder();
    let day = json!({ "now": 9, "tolerance": 0, "deliveries": deliveries });
    site.write("deliveries.json", day.to_string());
    let counts = result(&site, REPLAY);
    expected.into_iter().for_each(|(verdict, count)| assert_eq!(counts[verdict], count));
    let states = "SELECT version, status, COUNT(*) FROM order_state GROUP BY 1, 2";
    assert_eq!(site.database.query(states), [["4", "s4", "1560"]]);
}

#[test]
fn an_existing_database_is_kept_unless_fresh() {
    let site = folder();
    fetch_day(&site, "--now 1700000000");
    assert_eq!(call(&site, REPLAY).stderr, "");
    let again = call(&site, REPLAY);
    assert!(again.stderr.contains("hookledger.db") && again.stderr.contains("--fresh"));
    let counts = ["duplicate_delivery", "stored", "orders"].map(|it| again.lines()[0][it].clone());
    assert_eq!(counts, [37, 0, 10]);
    assert_eq!(result(&site, &format!("{REPLAY} --fresh")), the_days_counts());

    assert_fails(&site, &format!("{REPLAY} --fresh --report none/r.md"), &["none/r.md"]);
    assert_fails(&site, &format!("{REPLAY} --fresh --secret none.txt"), &["none.txt"]);
    assert_eq!(orders(&site).len(), 10);
}

#[test]
fn the_report_takes_every_figure_from_the_run() {
    let site = folder();
    let mut day = fetch_day(&site, "");
    day["tolerance"] = 123.into();
    day["deliveries"].as_array_mut().unwrap().truncate(28);
    site.write("deliveries.json", day.to_string());
    let headings = [
        "무엇이 들어왔나",
        "중복을 어떻게 걸렀나",
        "순서를 어떻게 다뤘나",
        "남은 위험과 운영 규칙",
    ];
    for flags in ["", "--lang en"] {
        let counts = result(&site, &format!("{REPLAY} --fresh --report r.md {flags}"));
        let report = read(&site, "r.md");
        for (name, count) in counts.as_object().unwrap() {
            assert!(report.contains(&format!("| `{name}` | {count} |")), "{name}\n{report}");
        }
        assert!(report.contains("123") && !report.contains("300") && !report.contains('{'));
        let found: Vec<_> = report.lines().filter_map(|line| line.strip_prefix("## ")).collect();
        assert_eq!((found.len(), found == headings), (4, flags.is_empty()));
    }
    fetch_day(&site, "");
    result(&site, &format!("{REPLAY} --fresh --report r.md --lang en"));
    let report = read(&site, "r.md");
    assert!(report.contains("8 of the 10 orders") && report.contains("and 6 would"), "{report}");
}

#[test]
fn hookledger_carries_on_in_a_database_of_the_spec_binaries() {
    let site = folder();
    fetch_day(&site, "");
    result(&site, REPLAY);
    assert_eq!(
        Listener::receiver(&site).post(&generic("a", event("a", "ord-1001", 4))).status,
        200
    );
    let counts = &site.json("status")["deliveries"];
    assert_eq!(["accepted", "queued", "new"].map(|name| &counts[name]), [38, 1, 20]);

    let server = site.serve();
    server.deliver("default", &generic("b", event("evt-1002-1", "ord-1002", 4)));
    assert_eq!(site.processed()["deliveries"]["duplicate_event"], 4);
    assert_eq!(site.json("objects show order ord-1001")["version"], 4);
    assert_eq!(orders(&site)[..2], [["ord-1001", "4", "s4"], ["ord-1002", "3", "refunded"]]);
}
