//! A support engineer's visit, in headless Chromium. The steps are in `visit.cjs`.

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use super::*;
use crate::support::run;

#[test]
#[ignore = "needs a browser"]
fn an_order_is_found_and_its_dead_letter_is_retried_in_a_browser() {
    let has_refused = AtomicBool::new(false);
    let app = App::answering(move |request| {
        let is_paid = request.text().contains("\"paid");
        if is_paid && !has_refused.swap(true, Ordering::SeqCst) { 422 } else { 200 }
    });
    let admin = "[admin]\nlisten = '127.0.0.1:0'\n\
                 read_token = { file = 'read' }\noperate_token = { file = 'operate' }";
    let site = shop_site(&app, admin);
    site.write("read", "looking-glass");
    site.write("operate", "monkey-wrench");
    let server = site.serve();
    server.deliver("shop", &order(ORDER, "refunded", 2, "first"));
    server.deliver("shop", &order(ORDER, "paid", 1, "late"));
    assert_eq!(site.forwarded()["jobs"]["dead"], 1);

    let root = env!("CARGO_MANIFEST_DIR");
    let visit = run(Command::new("node")
        .arg(format!("{root}/tests/e2e/console/visit.cjs"))
        .args([&format!("http://{}", server.admin.unwrap()), &ORDER.to_string(), SECTIONS])
        .env("NODE_PATH", format!("{root}/target/tools/browser/node_modules")));
    assert_eq!(visit.code, 0, "{}", visit.stderr);

    assert_eq!(site.forwarded()["jobs"]["delivered"], 2);
    let audit = site.lines("audit");
    let done = [1, 0].map(|it| ["actor", "action", "reason"].map(|name| &audit[it][name]));
    assert_eq!(done[0], ["console (read token)", "read body", "opened in the console"]);
    assert_eq!(done[1], ["console (operate token)", "dead retry", "the app is mended"]);
}
