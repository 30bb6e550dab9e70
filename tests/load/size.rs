//! What changes when the database is ten times as large.

use std::path::Path;
use std::time::Instant;

use crate::burst::{measure, table};
use crate::quantile;
use crate::servers::{Server, TUNED, folder, hookledger, queued};
use crate::traffic::{App, Connection, block_on, send};

const SIZES: [u64; 2] = [100_000, 1_000_000];

/// Each has the same job at either size, but for the last three, which go through everything.
const COMMANDS: [&str; 9] = [
    "status",
    "deliveries list",
    "objects list",
    "dead list",
    "replay --source stripe --limit 10000",
    "reconcile --source stripe --since 2h --until 1h",
    "deliveries list --limit 0 --json",
    "backup copy.db",
    "prune --config copy.toml --execute --reason benchmark",
];
const PAGES: [&str; 8] = [
    "/",
    "/deliveries",
    "/deliveries?tenant=acct_1",
    "/deliveries?key=unused",
    "/search?q=evt_1",
    "/deliveries/1",
    "/objects?kind=unused",
    "/metrics",
];

pub fn growth() {
    let (large, app) = (folder(), App::start());
    let server = Server::hookledger(large.path(), "hookledger.db", &app, TUNED);
    let config = std::fs::read_to_string(large.path().join("hookledger.toml")).unwrap();
    let expired = config.replace("hookledger.db", "copy.db");
    let expired = expired + "[retention]\nbodies = '1s'\nkeys = '1s'\n";
    std::fs::write(large.path().join("copy.toml"), expired).unwrap();

    let mut stored = 0;
    let [few, many] = SIZES.map(|size| {
        let more = size - std::mem::replace(&mut stored, size);
        send(&[server.target], |number| format!("acct_{}", number % 100), move |sent| sent >= more);
        let began = Instant::now();
        let queued = queued(large.path());
        println!("With {queued} queued, `status` takes {} ms.", began.elapsed().as_millis());
        app.reached(size as usize);
        println!("Peak memory until all {size} are forwarded: {:.0} MiB.\n", server.peak_mib());
        let commands = COMMANDS.map(|command| time_command(large.path(), command));
        std::fs::remove_file(large.path().join("copy.db")).unwrap();
        [&commands[..], &PAGES.map(|page| time_page(&server, page))].concat()
    });
    println!("| ms | {} stored | {} stored |\n|---|--:|--:|", SIZES[0], SIZES[1]);
    for (index, name) in COMMANDS.iter().chain(&PAGES).enumerate() {
        println!("| `{name}` | {:.0} | {:.0} |", few[index], many[index]);
    }
    println!("\nPeak memory after those pages: {:.0} MiB.\n", server.peak_mib());
    drop(server);

    let burst = |folder: &Path| {
        measure(&[Server::hookledger(folder, "hookledger.db", &app, TUNED)], None, None)
    };
    let [empty, full] = table([
        ("empty", &|| burst(folder().path())),
        ("a million stored", &|| burst(large.path())),
    ]);
    println!(
        "\nWith a million stored: {:.2} of the rate when empty.",
        full.acknowledged_per_s / empty.acknowledged_per_s
    );
}

fn time_command(folder: &Path, arguments: &str) -> f64 {
    let began = Instant::now();
    let output =
        hookledger(folder, arguments).stdout(std::process::Stdio::null()).output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    began.elapsed().as_secs_f64() * 1000.0
}

/// The slowest of three.
fn time_page(server: &Server, page: &str) -> f64 {
    let request = format!("GET {page} HTTP/1.1\r\nhost: {}\r\n\r\n", server.admin);
    let time = |_| {
        let began = Instant::now();
        assert!(
            block_on(async { Connection::to(server.admin).await.ask(request.as_bytes()).await }),
            "{page}"
        );
        began.elapsed().as_secs_f64() * 1000.0
    };
    quantile((0..3).map(time), 1.0)
}
