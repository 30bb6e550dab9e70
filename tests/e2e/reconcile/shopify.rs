//! Reconciling orders and products.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde_json::json;

use super::shopify_mock::{Item, SHOP, Shopify, error};
use super::{
    DAY, EXECUTE, HOUR, ago, assert_says, everything, ledger, reconcile, route, standings,
};
use crate::support::{App, SECRET, hmac, shopify};

const WINDOW: &str = "--source shop --since 25h";

#[test]
fn a_day_that_lost_a_tenth_of_its_webhooks_ends_equal_to_the_shop() {
    let (app, mirror) = (App::answering(|_| 200), App::answering(|_| 200));
    let routes = route("all", "shop", "*", &app)
        + &route("mirror", "shop", "hookledger/reconciled", &mirror);
    let (shop, site) = Shopify::with_site(&routes);
    let (server, mut random) = (site.serve(), fastrand::Rng::with_seed(7));
    let (mut expected, mut sent) = ([0; 6], 0);
    for number in 0..150 {
        let life = if number % 3 == 0 {
            ["active", "draft", "archived"]
        } else {
            ["pending", "paid", "refunded"]
        };
        let (mut time_s, mut arrived) = (ago(DAY) + random.i64(0..20 * HOUR), Vec::new());
        for status in &life[..random.usize(1..=3)] {
            time_s += random.i64(1..HOUR);
            let webhook = shop.put(Item::new(820_982_911_946_154_508 + number, status, time_s));
            arrived.push(random.u8(..10) > 0);
            if arrived.ends_with(&[true]) {
                server.deliver("shop", &webhook);
                sent += 1;
            }
        }
        expected[if arrived.ends_with(&[true]) {
            0
        } else {
            1 + usize::from(arrived.contains(&true))
        }] += 1;
    }
    assert!(expected[1] > 0 && expected[2] > 0);
    (shop.state().is_harsh, shop.state().max_cost) = (true, 40);

    let before = everything(&site);
    let preview = reconcile(&site, WINDOW, 0);
    assert_eq!(standings(&preview), expected);
    assert_says(&preview["warnings"], "before the source's first delivery");
    assert_eq!(everything(&site), before);
    assert!(site.lines("reconcile --history").is_empty());

    let (record, repairs) =
        (reconcile(&site, &format!("{WINDOW} {EXECUTE}"), 0), expected[1] + expected[2]);
    assert_eq!(record["counts"]["repairs"], repairs);
    assert_eq!(ledger(&site), shop.truth());
    let after = everything(&site);
    assert_eq!(after.0["accepted"], sent + repairs);
    assert_eq!([app.received().len() as u64, mirror.received().len() as u64], [sent, repairs]);
    for repair in mirror.received() {
        let signature = BASE64_STANDARD.encode(hmac(SECRET, &[&repair.body]));
        let names = [
            "x-shopify-hmac-sha256",
            "x-shopify-shop-domain",
            "x-shopify-topic",
            "hookledger-origin",
        ];
        assert_eq!(
            names.map(|it| repair.header(it).unwrap()),
            [&*signature, SHOP, "hookledger/reconciled", "fetched"]
        );
        assert!(
            repair.json()["fulfillment_status"] == "partial" || repair.json()["status"].is_string()
        );
    }
    let stored = site.json("reconcile --history");
    assert_eq!([&stored["counts"], &stored["reason"]], [&record["counts"], &json!("outage")]);
    assert_says(&stored["checks"][0]["query"], "updated_at:>='");
    assert!(site.lines("audit").iter().any(|entry| entry["action"] == "repair"));

    assert_eq!(
        standings(&reconcile(&site, &format!("{WINDOW} {EXECUTE}"), 0)),
        [150, 0, 0, 0, 0, 0]
    );
    assert_eq!(everything(&site), after);
    assert!(!server.stop().contains("shpat_"));
}

#[test]
fn every_object_is_accounted_for_and_absence_deletes_nothing() {
    let (shop, site) = Shopify::with_site("owner = 'shop-team'");
    let (server, time_s) = (site.serve(), ago(2 * HOUR));
    let webhooks = [
        // In step, in step beyond the search's lag, and hidden by that lag.
        shop.put(Item::new(1, "paid", time_s)),
        shop.put(Item { indexed_s: None, ..Item::new(2, "paid", time_s) }),
        Item::new(3, "pending", time_s).webhook(),
        // Ahead, absent, and too old for the token.
        Item::new(4, "refunded", time_s + 60).webhook(),
        Item::new(5, "paid", time_s).webhook(),
        shop.put(Item { created_s: ago(70 * DAY), ..Item::new(6, "paid", time_s) }),
        // Another status in the same second.
        Item::new(7, "pending", time_s).webhook(),
    ];
    shop.put(Item { indexed_s: None, ..Item::new(3, "paid", time_s + 5) });
    shop.put(Item::new(4, "paid", time_s));
    shop.put(Item::new(7, "paid", time_s));
    shop.put(Item::new(8, "paid", ago(26 * HOUR)));
    webhooks.iter().for_each(|webhook| server.deliver("shop", webhook));
    site.processed();

    let record = reconcile(&site, &format!("{WINDOW} {EXECUTE}"), 1);
    assert_eq!(standings(&record), [2, 0, 2, 1, 0, 2]);
    let mut open: Vec<_> = record["open"].as_array().unwrap().iter().collect();
    open.sort_by_key(|it| it["subject"].as_str());
    assert_eq!(
        Vec::from_iter(open.iter().map(|it| &it["subject"])),
        ["order/4", "order/5", "order/6"]
    );
    assert!(open.iter().all(|it| it["owner"] == "shop-team"));
    assert_says(&record["warnings"], "read_all_orders");
    let statuses: Vec<_> = ledger(&site).into_iter().map(|(_, status)| status).collect();
    assert_eq!(statuses, ["paid", "paid", "paid", "refunded", "paid", "paid", "paid"]);
    assert!(site.lines("objects list").iter().all(|object| object["deleted"] == false));
    assert!(site.run(&format!("reconcile {WINDOW}")).text().contains("proves no deletion"));

    assert_says(&reconcile(&site, "--source shop --since 61d", 1)["open"], "over 60 days old");
    shop.state().scopes.push("read_all_orders");
    assert_eq!(standings(&reconcile(&site, "--source shop --since 61d", 1)), [5, 1, 0, 1, 0, 1]);
}

#[test]
fn a_run_that_the_shop_cuts_short_is_resumed_where_it_stopped() {
    let (shop, site) = Shopify::with_site(&format!("tenants.'{SHOP}' = {{}}"));
    let start_s = ago(DAY);
    (0..2600).for_each(|id| drop(shop.put(Item::new(id, "paid", start_s + id as i64 / 2))));
    shop.state().outage = Some((10, 423, json!({ "errors": "Locked for shpat_0" })));

    let first = reconcile(&site, &format!("{WINDOW} {EXECUTE}"), 1);
    assert_says(&first["open"], "HTTP 423: Locked for [token]");
    assert_eq!([&first["finished"], &first["checks"][0]["done"]], [false, false]);
    shop.state().outage = None;
    let second = reconcile(&site, &format!("--resume {} {EXECUTE}", first["id"]), 0);
    assert_eq!(standings(&second), [250, 600, 0, 0, 0, 0]);
    assert_eq!(ledger(&site), shop.truth());
    assert_eq!(site.processed()["deliveries"]["accepted"], 2600);
}

#[test]
fn an_error_under_http_200_is_never_taken_for_an_empty_shop() {
    let (shop, site) = Shopify::with_site("");
    let mut partial = error("SHOP_INACTIVE");
    partial["data"] = json!({ "orders": { "nodes": [], "pageInfo": { "hasNextPage": false } } });
    let answers = [
        (partial, "SHOP_INACTIVE"),
        (error("ACCESS_DENIED"), "ACCESS_DENIED"),
        (error("MAX_COST_EXCEEDED"), "smallest query"),
        (json!({ "data": { "orders": null } }), "unexpected form"),
        (json!([]), "HTTP 200"),
    ];
    site.serve().deliver("shop", &shop.put(Item::new(1, "paid", ago(HOUR))));
    let _server = site.serve();
    site.processed();
    for (answer, words) in answers {
        shop.state().outage = Some((1, 200, answer));
        let record = reconcile(&site, WINDOW, 1);
        assert_says(&record["open"], words);
        assert_eq!(standings(&record), [0, 0, 0, 0, 0, 1]);
    }
    // A token without the scope is no fault where products never arrive.
    (shop.state().outage, shop.state().scopes) = (None, vec!["read_orders"]);
    assert_says(&reconcile(&site, WINDOW, 0)["warnings"], "products are left out");
}

#[test]
fn a_name_from_a_header_gets_no_token_and_no_other_shops_orders() {
    let (shop, site) = Shopify::with_site("");
    let server = site.serve();
    let order = shop.put(Item::new(1, "paid", ago(HOUR)));
    for name in ["shop.invalid", "b.myshopify.com"] {
        server.deliver("shop", &order.clone().with("x-shopify-shop-domain", name));
        site.write(&format!("{name}.token"), "shpat_0");
    }
    let before = everything(&site);
    let run = |name| reconcile(&site, &format!("{WINDOW} --tenant {name} {EXECUTE}"), 1);
    assert_says(&run("shop.invalid")["open"], "no *.myshopify.com name");
    assert!(shop.app.received().is_empty());
    assert_says(&run("b.myshopify.com")["open"], "belong to a.myshopify.com");
    assert_eq!(everything(&site), before);

    // A sender cannot pass for a fetch either.
    let forged = shopify(SHOP, "hookledger/reconciled", "w", &order.body);
    server.deliver("shop", &forged.with("hookledger-mapped-as", "orders/updated"));
    assert_eq!(site.processed()["deliveries"]["quarantined"], 1);
}

#[test]
fn nothing_is_repaired_under_a_pause_or_by_a_mapping_that_the_api_cannot_fill() {
    let mapping = "[[sources.shop.objects]]\ntopics = 'products/update'\nkind = 'product'\n\
                   id = '/id'\ntime = '/updated_at'\nstatus = '/vendor'";
    let (shop, site) = Shopify::with_site(mapping);
    shop.put(Item::new(1, "paid", ago(HOUR)));
    shop.put(Item::new(2, "active", ago(HOUR)));
    site.json("pause");
    let record = reconcile(&site, &format!("{WINDOW} --tenant {SHOP} {EXECUTE}"), 1);
    assert_says(&record["open"][0], "a pause holds");
    assert_says(&record["open"][1], "has no /vendor");
    assert_eq!(site.json("status")["deliveries"]["accepted"], 0);
}

#[test]
fn a_request_that_cannot_run_names_the_next_step() {
    let (_shop, site) = Shopify::with_site(&crate::support::Site::source("code", "github"));
    for (arguments, words) in [
        ("--source shop", "--since 2h"),
        ("--source shop --since 1h --until 2h", "before --until"),
        ("--source shop --since 1h --execute", "--reason"),
        ("--source code --since 1h", "only Shopify and Stripe"),
        ("--resume 9", "--history"),
        ("--resume 9 --since 1h", "leave those flags out"),
    ] {
        let run = site.run(&format!("reconcile {arguments}"));
        assert!(run.code == 2 && run.stderr.contains(words), "{arguments}: {run:?}");
    }
}

#[test]
fn a_resumed_run_looks_again_at_what_was_left_open() {
    let (shop, site) = Shopify::with_site("");
    let server = site.serve();
    server.deliver("shop", &Item::new(1, "paid", ago(HOUR)).webhook());
    site.processed();
    shop.state().outage = Some((3, 423, json!({ "errors": "Locked" })));
    let first = reconcile(&site, &format!("{WINDOW} {EXECUTE}"), 1);
    assert_eq!([&first["checks"][0]["done"], &first["checks"][1]["done"]], [true, false]);
    shop.state().outage = None;
    let second = reconcile(&site, &format!("--resume {} {EXECUTE}", first["id"]), 1);
    assert_eq!(second["open"][0]["subject"], "order/1");
    assert!(site.run("reconcile --history").text().contains("proves no deletion"));
}

#[test]
fn a_shared_address_that_will_not_say_whose_it_is_is_not_asked() {
    let (shop, site) = Shopify::with_site("");
    shop.state().outage = Some((0, 200, error("ACCESS_DENIED")));
    reconcile(&site, &format!("{WINDOW} --tenant {SHOP} {EXECUTE}"), 1);
    assert_eq!(shop.state().requests, 1);
}
