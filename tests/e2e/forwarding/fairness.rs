//! Limits are per tenant, and one tenant's trouble stays its own.

use hookledger_engine::forward::Room;

use super::{NOWHERE, ROOM, SECOND, orders, routed};
use crate::support::{App, InProcess, SHOP_A, SHOP_B, Site, shop_event};

#[test]
fn each_tenant_has_its_own_concurrency() {
    let it = InProcess::new(&routed(NOWHERE, "concurrency = 3"));
    it.ingest("shop", &orders(SHOP_A, 0..1000));
    let hanging = it.turn(&[]);
    assert_eq!((hanging.len(), it.turn(&[]).len()), (3, 0));
    it.ingest("shop", &orders(SHOP_B, 0..5));
    assert_eq!(it.turn(&[]).iter().map(|it| &it.tenant).collect::<Vec<_>>(), [SHOP_B; 3]);
    assert_eq!(it.answer(&hanging[..1], 200).len(), 1);
}

#[test]
fn each_tenant_has_its_own_rate_and_saves_up_no_burst() {
    let it = InProcess::new(&routed(NOWHERE, "rate = 4"));
    for ids in [0..9, 9..18] {
        it.ingest("shop", &[orders(SHOP_A, ids.clone()), orders(SHOP_B, ids)].concat());
        let expected: Vec<_> = (0..18).map(|at| at / 2 * 250).collect();
        assert_eq!(it.run_out(|_| 200), expected);
        it.advance(60 * SECOND);
    }
}

#[test]
fn tenants_take_turns_when_the_node_is_short_of_room() {
    let it = InProcess::new(&routed(NOWHERE, ""));
    for shop in 0..10 {
        it.ingest("shop", &orders(&format!("s{shop}.myshopify.com"), 0..20));
    }
    let (mut tenants, mut finished) = (std::collections::BTreeSet::new(), Vec::new());
    for _ in 0..11 {
        it.advance(1);
        let requests =
            it.engine.dispatch(&finished, Room { requests: 2, ..ROOM }, 0).unwrap().outgoing;
        finished = requests.iter().map(|it| it.answered(200, None, b"", 0)).collect();
        tenants.extend(requests.into_iter().map(|it| it.tenant));
    }
    assert_eq!(tenants.len(), 10);
}

#[test]
fn one_shops_large_hanging_requests_leave_room_for_anothers_large_event() {
    let it = InProcess::new(&routed(NOWHERE, ""));
    let large = |shop| shop_event(shop, "carts/update", format!("[{}]", " ".repeat(100_000)));
    let claim = |bytes| it.engine.dispatch(&[], Room { bytes, ..ROOM }, 0).unwrap().outgoing;
    it.ingest("shop", &[SHOP_A; 5].map(large));
    assert_eq!(claim(150_000).len(), 2);
    it.ingest("shop", &[SHOP_B; 5].map(large));
    assert!(claim(i64::MIN / 2).is_empty());
    it.advance(SECOND);
    assert_eq!(claim(-50_000).iter().map(|it| &it.tenant).collect::<Vec<_>>(), [SHOP_B]);
}

#[test]
fn a_shop_whose_requests_all_hang_holds_up_neither_ingress_nor_another_shop() {
    let app = App::answering(|request| {
        while request.header("hookledger-tenant") == Some(SHOP_A) {
            std::thread::park();
        }
        200
    });
    let site = Site::new(&routed(&app.url(), "timeout = '1h'"));
    let server = site.serve();
    orders(SHOP_A, 0..20).iter().for_each(|order| server.deliver("shop", order));
    app.wait_for(8);
    server.deliver("shop", &orders(SHOP_B, 0..1)[0]);
    assert_eq!(site.status_when(|status| status["jobs"]["delivered"] == 1)["jobs"]["pending"], 20);
    assert_eq!(app.received().len(), 9);
}
