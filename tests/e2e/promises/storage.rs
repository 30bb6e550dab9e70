//! A database that cannot be written: the server says so, and recovers without a restart.

use hookledger_store::Location;

use super::books::{Session, assert_balanced};
use super::rig::{order, route};
use crate::support::{App, Request, Server, Site, eventually, generic};

pub fn config(app: &App) -> String {
    Site::source("partner", "generic") + &route("app", "partner", &app.url()) + "timeout = '5s'\n"
}

pub fn event(number: u64) -> Request {
    generic(&format!("d{number}"), order(number, number, 1, "paid"))
}

pub fn health(server: &Server) -> u16 {
    Request::new("").send(server.address, "GET /health").unwrap().status
}

#[track_caller]
pub fn assert_unavailable(server: &Server, request: &Request) {
    let answer = server.post("partner", request);
    assert_eq!((answer.status, answer.header("retry-after")), (503, Some("5")));
    eventually("/health to fail", || (health(server) == 503).then_some(()));
}

/// The server takes `request` again, and ends with `events` stored and forwarded.
#[track_caller]
pub fn assert_recovers(site: &Site, server: &Server, request: &Request, events: u64) {
    eventually("/health to pass", || (health(server) == 200).then_some(()));
    eventually("a 200", || (server.post("partner", request).status == 200).then_some(()));
    let status = site.forwarded();
    assert_eq!([&status["deliveries"]["new"], &status["jobs"]["delivered"]], [events, events]);
    assert_balanced(&site.database);
}

/// Sends events that do not compress until one is refused, and returns it with the count so far.
pub fn fill(server: &Server, bytes_each: usize) -> (Request, u64) {
    let mut random = fastrand::Rng::with_seed(0);
    for number in 1..200 {
        let note: String =
            std::iter::repeat_with(|| random.alphanumeric()).take(bytes_each).collect();
        let body = order(number, number, 1, "paid").replace('}', &format!(r#","note":"{note}"}}"#));
        let request = generic(&format!("d{number}"), body);
        let status = server.post("partner", &request).status;
        if status != 200 {
            assert_eq!(status, 503);
            return (request, number);
        }
    }
    panic!("the disk never filled up");
}

#[test]
fn a_locked_database_gives_503_until_it_is_free() {
    let app = App::answering(|_| 200);
    let site = Site::new(&config(&app));
    let server = site.serve();
    server.deliver("partner", &event(1));
    site.forwarded();

    let mut session = Session::open(&site.database);
    session.run(match site.database.location {
        Location::Sqlite(_) => "BEGIN IMMEDIATE",
        Location::Postgres(_) => "BEGIN; LOCK TABLE inbox IN EXCLUSIVE MODE",
    });
    assert_eq!(server.post("partner", &event(2)).status, 503);
    assert_eq!(health(&server), 503, "while the commit still waits for the lock");
    assert_eq!(site.json("status")["deliveries"]["accepted"], 1);
    session.run("ROLLBACK");
    assert_recovers(&site, &server, &event(2), 2);
}

/// A limit on the size of files fails writes as a full disk does, and needs no privileges.
#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_gives_503_until_there_is_room() {
    use rlimit::Resource;

    let app = App::answering(|_| 200);
    let site = Site::on(crate::support::Database::sqlite, &config(&app));
    let server = site.serve();
    let (usual, most) = Resource::FSIZE.get().unwrap();
    let limit = |bytes| {
        let process = server.child.id() as i32;
        rlimit::prlimit(process, Resource::FSIZE, Some((bytes, most)), None).unwrap();
    };

    limit(3 << 20);
    let (refused, events) = fill(&server, 100_000);
    assert!(events > 1);
    // Not even the log can be written now.
    limit(0);
    assert_unavailable(&server, &refused);
    limit(usual);
    assert_recovers(&site, &server, &refused, events);
    assert_eq!(site.database.query("PRAGMA integrity_check"), [["ok"]]);
    server.stop();
}
