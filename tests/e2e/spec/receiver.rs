use std::io::{BufReader, Write};
use std::net::TcpStream;
use std::process::Command;

use serde_json::{Value, json};

use super::{Listener, digest, event, folder, orders, result};
use crate::support::{Message, Request, Site, eventually, generic, now_s, run};

const MAX_BODY: usize = 25 << 20;

fn drain(site: &Site) -> Value {
    result(site, "receiver --drain --db hookledger.db")
}

/// The start of a request, up to its blank line.
fn head(request: &Request, more: &str) -> String {
    let lines = request.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n"));
    format!("POST /webhook HTTP/1.1\r\nhost: test\r\n{}{more}\r\n\r\n", lines.collect::<String>())
}

fn post_chunked(receiver: &Listener, request: &Request, chunk_bytes: usize) -> Message {
    let mut bytes = head(request, "transfer-encoding: chunked").into_bytes();
    for chunk in request.body.chunks(chunk_bytes).chain([&[][..]]) {
        bytes.extend([format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
    }
    Request::send_raw(receiver.address, &bytes).unwrap()
}

#[test]
fn it_queues_whatever_is_authentic_and_leaves_the_ledger_to_the_drain() {
    let site = folder();
    let receiver = Listener::receiver(&site);
    assert!(receiver.address.ip().is_loopback());
    assert_eq!(receiver.get("/health").json(), json!({ "ok": true }));
    let first = generic("d1", event("e1", "o", 1));
    let not_utf8 = generic("d3", b"\xff\xfe\x00{");
    for request in [&first, &first, &generic("d2", "[]"), &not_utf8] {
        let answer = receiver.post(request);
        assert_eq!((answer.status, answer.json()), (200, json!({ "queued": true })));
    }
    assert_eq!(post_chunked(&receiver, &generic("d4", event("e2", "o", 2)), 7).status, 200);
    assert_eq!((site.database.count("inbox"), orders(&site).len()), (5, 0));

    let counts = json!({
        "drained": 5, "duplicate_delivery": 1, "duplicate_event": 0, "stored": 2, "applied": 2,
        "stale_version": 0, "quarantined": 2, "orders": 1,
    });
    assert_eq!(drain(&site), counts);
    let again = result(&site, "receiver --drain --db hookledger.db --port 1 --secret none");
    assert_eq!([&again["drained"], &again["orders"]], [0, 1]);
    assert_eq!(site.run("deliveries body 4").stdout, not_utf8.body);
}

#[test]
fn a_refusal_gives_its_reason_and_adds_no_row() {
    let site = folder();
    let line = "receiver --db hookledger.db --secret secret.txt --tolerance 1000";
    let receiver = Listener::start(&site, line);
    let good = generic("d", "{}");
    let at = |time| good.clone().with("x-signature", format!("t={time},v1={}", digest(time, "{}")));
    for (request, reason) in [
        (good.clone().without("x-signature"), "malformed"),
        (good.clone().without("x-delivery-id"), "malformed"),
        (good.clone().with("x-delivery-id", " "), "malformed"),
        (Request { body: b"{ }".into(), ..good.clone() }, "bad_signature"),
        (at(now_s() - 2000), "stale"),
        (at(now_s() + 2000), "stale"),
    ] {
        let answer = receiver.post(&request);
        let expected = json!({ "queued": false, "reason": reason });
        assert_eq!((answer.status, answer.json()), (400, expected));
    }
    assert_eq!([receiver.get("/webhook").status, receiver.get("/other").status], [405, 404]);
    assert_eq!(site.database.count("inbox"), 0);
    assert_eq!(receiver.post(&at(now_s() - 600)).status, 200);
}

#[test]
fn a_body_over_25_mib_gets_413_whether_declared_or_chunked() {
    let site = folder();
    let receiver = Listener::receiver(&site);
    let over = generic("over", vec![b' '; MAX_BODY + 1]);
    assert_eq!(receiver.post(&over).status, 413);
    assert_eq!(post_chunked(&receiver, &over, 1 << 20).status, 413);
    let only_declared = head(&over, "content-length: 99999999999");
    assert_eq!(Request::send_raw(receiver.address, only_declared.as_bytes()).unwrap().status, 413);
    assert_eq!(site.database.count("inbox"), 0);
    // A loaded disk may need more than one go.
    let largest = generic("largest", vec![b' '; MAX_BODY]);
    let not_busy = || Some(receiver.post(&largest).status).filter(|status| *status != 503);
    assert_eq!(eventually("a commit", not_busy), 200);
}

#[test]
fn it_answers_503_while_it_cannot_commit() {
    let site = folder();
    let receiver = Listener::receiver(&site);
    let other_program = rusqlite::Connection::open(site.path("hookledger.db")).unwrap();
    other_program.execute_batch("BEGIN IMMEDIATE").unwrap();
    let answer = receiver.post(&generic("d", event(1, 1, 1)));
    assert_eq!((answer.status, &answer.json()["queued"]), (503, &json!(false)));
    assert!(answer.header("retry-after").is_some());
    eventually("ill health", || (receiver.get("/health").status == 503).then_some(()));

    other_program.execute_batch("ROLLBACK").unwrap();
    eventually("health", || (receiver.get("/health").status == 200).then_some(()));
    assert_eq!(receiver.post(&generic("d", event(1, 1, 1))).status, 200);
    assert_eq!(site.database.count("inbox"), 1);
}

#[test]
fn sigterm_finishes_the_request_in_hand() {
    let site = folder();
    let mut receiver = Listener::receiver(&site);
    let request = generic("d", event(1, 1, 1));
    let more = format!("expect: 100-continue\r\ncontent-length: {}", request.body.len());
    let mut stream = BufReader::new(TcpStream::connect(receiver.address).unwrap());
    stream.get_mut().write_all(head(&request, &more).as_bytes()).unwrap();
    assert_eq!(Message::read(&mut stream).unwrap().status, 100);

    run(Command::new("sh").args(["-c", &format!("kill -TERM {}", receiver.child.id())]));
    eventually("the port to close", || TcpStream::connect(receiver.address).err());
    stream.get_mut().write_all(&request.body).unwrap();
    assert_eq!(Message::read(&mut stream).unwrap().status, 200);
    assert!(receiver.child.wait().unwrap().success());
    assert_eq!(drain(&site)["applied"], 1);
}

#[test]
fn two_drains_beside_a_loaded_receiver_take_each_delivery_once_and_in_order() {
    const SENDERS: usize = 8;
    const VERSIONS: i64 = 40;
    let site = folder();
    let receiver = &Listener::receiver(&site);
    let mut drains = std::thread::scope(|scope| {
        let senders: [_; SENDERS] = std::array::from_fn(|order| {
            scope.spawn(move || {
                for version in 1..=VERSIONS {
                    let id = format!("{order}-{version}");
                    let request = generic(&id, event(&*id, order, version));
                    eventually("a 200", || (receiver.post(&request).status == 200).then_some(()));
                }
            })
        });
        let mut drains = Vec::new();
        while !senders.iter().all(|sender| sender.is_finished()) {
            let other = scope.spawn(|| drain(&site));
            drains.extend([drain(&site), other.join().unwrap()]);
        }
        drains
    });
    drains.push(drain(&site));
    let sum = |name| drains.iter().map(|it| it[name].as_i64().unwrap()).sum::<i64>();
    assert_eq!([sum("drained"), sum("applied")], [SENDERS as i64 * VERSIONS; 2]);
    assert_eq!(orders(&site).iter().filter(|order| order[1] == "40").count(), SENDERS);
}
