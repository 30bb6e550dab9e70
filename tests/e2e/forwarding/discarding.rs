//! `discard`: what a leaked secret let in reaches neither the ledger nor the app.

use super::routed;
use crate::promises::books::assert_balanced;
use crate::support::{App, SHOP_A, Site, shop_order};

#[test]
fn held_work_is_discarded_and_can_be_replayed_by_its_id() {
    let app = App::answering(|_| 200);
    let site = Site::new(&routed(&app.url(), ""));
    let server = site.serve();
    let send = |id, second, status| {
        server.deliver("shop", &shop_order(SHOP_A, "orders/updated", id, second, status));
    };
    send(1, 1, "paid");
    site.forwarded();
    site.json("pause --route app");
    send(2, 1, "paid");
    site.processed();
    site.json("pause --key main");
    send(1, 59, "refunded");
    send(3, 1, "paid");
    let before = site.status_when(|status| status["queue"]["held"] == 2);

    let previewed = site.lines("discard --key main");
    assert_eq!(Vec::from_iter(previewed.iter().map(|it| &it["delivery"])), [2, 3, 4]);
    assert_eq!(site.run("discard --execute --reason forged").code, 2);
    assert_eq!(site.json("status")["deliveries"], before["deliveries"]);
    assert_eq!(site.lines("discard 1 2 3 --execute --reason forged"), previewed[..2]);
    assert_eq!(site.lines("audit")[0]["action"], "discard");

    site.lines("resume");
    let status = site.forwarded();
    assert_eq!([&status["deliveries"]["resolved"], &status["jobs"]["resolved"]], [1, 1]);
    assert_eq!(site.json("objects show order 1")["status"], "paid");
    assert_eq!(app.received().len(), 2);
    assert_eq!(site.json("replay --source shop")["left_out"]["discarded"], 1);
    assert_balanced(&site.database);

    site.json("replay 3 --execute --reason genuine");
    assert_eq!(app.wait_for(3)[2].json()["financial_status"], "refunded");
    assert_eq!(site.forwarded()["deliveries"]["resolved"], 0);
    assert_balanced(&site.database);
}

#[test]
fn work_that_no_pause_holds_is_left_alone() {
    let app = App::answering(|_| 500);
    let site = Site::new(&routed(&app.url(), ""));
    let server = site.serve();
    server.deliver("shop", &shop_order(SHOP_A, "orders/updated", 1, 1, "paid"));
    app.wait_for(1);
    assert!(site.lines("discard 1 --execute --reason forged").is_empty());
    assert_eq!(site.json("status")["jobs"]["pending"], 1);
}
