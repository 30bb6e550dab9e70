//! What a server with API access does by itself.

use super::shopify_mock::{Item, Shopify};
use super::stripe_mock::Stripe;
use super::{HOUR, ago, ledger, route};
use crate::support::{App, eventually};

#[test]
fn a_server_settles_a_tie_at_shopify_by_fetching() {
    let (shop, site) = Shopify::with_site("");
    let (server, time_s) = (site.serve(), ago(HOUR));
    shop.put(Item::new(1, "archived", time_s));
    server.deliver("shop", &Item::new(1, "active", time_s).webhook());
    server.deliver("shop", &Item::new(1, "draft", time_s).webhook());
    let status = site.status_when(|status| status["deliveries"]["accepted"] == 3);
    assert_eq!([&status["unsettled"], &status["deliveries"]["version_conflict"]], [0, 1]);
    assert_eq!(ledger(&site), shop.truth());
    assert!(!server.stop().contains("ERROR"));
}

#[test]
fn a_server_settles_a_tie_at_stripe_by_fetching() {
    let (stripe, time_s) = (Stripe::new(), ago(0));
    let site = stripe.site("");
    let server = site.serve();
    let update = |status| stripe.emit(Some("acct_1"), "invoice.updated", "in_1", status, time_s);
    let [first, second, _lost] = ["open", "open", "paid"].map(update);
    server.deliver("billing", &first);
    server.deliver("billing", &second);
    site.status_when(|status| status["deliveries"]["accepted"] == 3);
    assert_eq!(ledger(&site), stripe.truth());
}

#[test]
fn two_servers_share_one_schedule() {
    let (app, stripe) = (App::answering(|_| 200), Stripe::new());
    let site = stripe
        .site(&format!("reconcile = {{ every = '1s' }}\n{}", route("all", "billing", "*", &app)));
    let servers = [site.serve(), site.serve()];
    stripe.update("in_before_the_first_delivery", "open", ago(HOUR));
    servers[0].deliver("billing", &stripe.update("in_1", "open", ago(0)));
    stripe.update("in_1", "paid", ago(-1));

    app.wait_for(2);
    let runs = site.lines("reconcile --history").len() + 2;
    let mut records = eventually("more runs", || {
        Some(site.lines("reconcile --history")).filter(|records| records.len() >= runs)
    });
    records.reverse();
    for pair in records.windows(2) {
        let time =
            |value: &serde_json::Value| value.as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
        let gap = time(&pair[1]["started_at"]).duration_since(time(&pair[0]["ended_at"]));
        assert!(gap.as_millis() >= 990, "{pair:?}");
    }
    assert_eq!(site.forwarded()["deliveries"]["accepted"], 2);
    assert_eq!(ledger(&site), [("in_1".into(), "paid".into())]);
    servers.into_iter().for_each(|server| assert!(!server.stop().contains("ERROR")));
}

#[test]
fn an_account_that_could_not_be_asked_is_caught_up_beyond_the_window() {
    let stripe = Stripe::new();
    let site = stripe.site("reconcile = { every = '1s', window = '2s' }");
    let key = std::fs::read(site.path("api.key")).unwrap();
    site.write("api.key", "sk_test_expired");
    let server = site.serve();
    server.deliver("billing", &stripe.update("in_1", "open", ago(0)));
    let missed_s = ago(-1);
    stripe.update("in_2", "paid", missed_s);
    eventually("a window that has passed it", || {
        let since = site.lines("reconcile --history").first()?["since"].as_str()?.to_owned();
        (since.parse::<jiff::Timestamp>().unwrap().as_second() > missed_s).then_some(())
    });
    site.write("api.key", key);
    eventually("the missed event", || (ledger(&site) == stripe.truth()).then_some(()));
}

#[test]
fn an_object_that_stripe_refuses_keeps_no_other_unsettled() {
    let (stripe, time_s) = (Stripe::new(), ago(5));
    let site = stripe.site("");
    site.json("pause");
    let server = site.serve();
    for id in ["in_refused", "in_refused", "in_2", "in_2"] {
        server.deliver("billing", &stripe.update(id, "open", time_s));
    }
    site.lines("resume");
    assert_eq!(site.status_when(|it| it["deliveries"]["accepted"] == 5)["unsettled"], 1);
}
