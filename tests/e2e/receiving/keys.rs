//! Which keys a tenant's deliveries are tried against, and how keys are replaced.

use serde_json::json;

use super::{column, shop};
use crate::support::{Request, SECRET, SHOP_A, SHOP_B, Site, eventually, shop_event, shop_order};

fn order(shop: &str) -> Request {
    shop_order(shop, "orders/updated", 1, 0, "paid")
}

fn with_secrets(entries: &str) -> String {
    format!("[sources.shop]\nprovider = 'shopify'\nsecrets = [{entries}]\n")
}

#[test]
fn the_shop_header_alone_chooses_the_keys() {
    let site = shop("tenants.'A.myshopify.com'.secrets = [{ name = 'store', file = 'a.secret' }]");
    site.write("a.secret", "of-a");
    let server = site.serve();
    for spelling in [
        SHOP_A,
        "A.MyShopify.com",
        "a.myshopify.com:443",
        "a.myshopify.com.",
        "a.myshopify.com.:443",
    ] {
        server.deliver("shop", &order(spelling).signed_with("of-a"));
    }
    server.deliver("shop", &order(SHOP_A));
    let names_a =
        shop_event(SHOP_B, "orders/updated", json!({ "shop_domain": SHOP_A }).to_string());
    for request in [order(SHOP_B), order("a.myshopify.com.example"), order(""), names_a] {
        let answer = server.post(&format!("shop?shop={SHOP_A}"), &request.signed_with("of-a"));
        assert_eq!(answer.status, 401);
    }
    assert_eq!(column(&site, "tenant"), [SHOP_A; 6]);
    assert_eq!(column(&site, "key"), ["store", "store", "store", "store", "store", "main"]);
    assert_eq!(site.lines("deliveries list --tenant A.myshopify.com. --key store").len(), 5);
}

#[test]
fn a_shop_without_a_key_is_told_no_more_than_a_forger() {
    let tenant = format!("tenants.'{SHOP_A}'.secrets = [{{ file = 'secret.txt' }}]");
    let site = Site::new(&(with_secrets("") + &tenant));
    let server = site.serve();
    let unknown = server.post("shop", &shop_event(SHOP_B, "shop/redact", "{}"));
    let forged = server.post("shop", &order(SHOP_A).signed_with("guess"));
    assert_eq!((unknown.status, forged.status, unknown.text()), (401, 401, forged.text()));
    site.status_when(|it| {
        it["rejected"]["unknown_tenant"] == 1 && it["rejected"]["bad_signature"] == 1
    });
}

#[test]
fn two_shops_or_sources_with_the_same_ids_never_collide() {
    let site = shop(&Site::source("other", "shopify"));
    let server = site.serve();
    let request = order(SHOP_A).with("x-shopify-event-id", "e");
    server.deliver("shop", &request);
    server.deliver("shop", &request.clone().with("x-shopify-shop-domain", SHOP_B));
    server.deliver("other", &request);
    assert_eq!(column(&site, "verdict"), ["new"; 3]);
    assert_eq!(site.lines("objects list").len(), 3);
    let ambiguous = site.run("objects show order 1");
    assert!(ambiguous.code == 2 && ambiguous.stderr.contains("--tenant"), "{}", ambiguous.stderr);
    assert_eq!(site.json(&format!("objects show order 1 --tenant {SHOP_B}"))["delivery"], 2);
}

#[test]
fn status_shows_each_keys_use_and_an_expired_key_verifies_nothing() {
    let site = Site::new(&with_secrets(
        "{ name = 'new', env = 'NEW_SECRET' }, { name = 'old', file = 'secret.txt', expires = 2999-01-01 },
         { name = 'gone', file = 'gone', expires = 2020-01-01T00:00:00Z }",
    ));
    site.write("gone", "gone");
    let server = site.start(site.command("serve --json").env("NEW_SECRET", "new"));
    let statuses = ["new", SECRET, "new", "gone"]
        .map(|it| server.post("shop", &order(SHOP_A).signed_with(it)).status);
    assert_eq!(statuses, [200, 200, 200, 401]);
    assert_eq!(column(&site, "key"), ["new", "old", "new"]);
    let (keys, times) = (site.json("status")["keys"].clone(), column(&site, "received_at"));
    let uses = [0, 1, 2]
        .map(|at| json!([keys[at]["deliveries"], keys[at]["last_used_at"], keys[at]["expired"]]));
    assert_eq!(json!(uses), json!([[2, times[2], false], [1, times[1], false], [0, null, true]]));
    assert!(server.log().contains("gone has expired"));
}

#[test]
fn sighup_rotates_without_dropping_a_request_and_a_bad_file_changes_nothing() {
    let site = shop("");
    site.write("new.secret", "the-new-secret");
    let server = site.serve();
    let status_under = |secret| server.post("shop", &order(SHOP_A).signed_with(secret)).status;
    let (old, new) =
        ("{ name = 'main', file = 'secret.txt' }", "{ name = 'new', file = 'new.secret' }");

    site.configure(&with_secrets(&format!("{new}, {old}")));
    std::thread::scope(|scope| {
        let load = scope.spawn(|| (0..60).for_each(|_| assert_eq!(status_under(SECRET), 200)));
        server.signal("HUP");
        while !load.is_finished() {
            server.signal("HUP");
        }
    });
    eventually("the new key", || (status_under("the-new-secret") == 200).then_some(()));

    for (bad, named) in [
        (with_secrets(new) + "tolerence = 1", "tolerence"),
        (with_secrets("{ file = 'none' }"), "cannot read"),
    ] {
        site.configure(&bad);
        server.signal("HUP");
        eventually("a complaint", || server.log().contains(named).then_some(()));
        assert_eq!([SECRET, "the-new-secret"].map(status_under), [200; 2]);
    }

    site.configure(&with_secrets(new));
    server.signal("HUP");
    eventually("the old key to go", || (status_under(SECRET) == 401).then_some(()));
    let said = server.stop() + site.run("audit --json").text();
    assert!(!said.contains(SECRET) && !said.contains("the-new-secret"));
}
