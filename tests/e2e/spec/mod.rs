//! The five spec binaries, held to their contract. They know only SQLite.

mod day;
mod ledger;
mod receiver;
mod verify;

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{Database, Message, Request, Run, SECRET, Site, hmac, run};

/// A folder with `secret.txt`, whose database is `hookledger.db`.
fn folder() -> Site {
    Site::on(Database::sqlite, &Site::source("default", "generic"))
}

/// `line` is a program's name and its arguments, separated by spaces.
fn command(site: &Site, line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(match words.next().unwrap() {
        "ledger" => env!("CARGO_BIN_EXE_ledger"),
        "receiver" => env!("CARGO_BIN_EXE_receiver"),
        "replay_day" => env!("CARGO_BIN_EXE_replay_day"),
        "sender" => env!("CARGO_BIN_EXE_sender"),
        "verify" => env!("CARGO_BIN_EXE_verify"),
        other => panic!("{other} is no spec binary"),
    });
    command.args(words).current_dir(site.folder.path());
    command
}

fn call(site: &Site, line: &str) -> Run {
    run(&mut command(site, line))
}

/// The one object that a call prints.
#[track_caller]
fn result(site: &Site, line: &str) -> Value {
    let [only] = call(site, line).lines().try_into().unwrap();
    only
}

/// Asserts exit 2, an empty stdout, and a message with each of `words`.
#[track_caller]
fn assert_fails(site: &Site, line: &str, words: &[&str]) {
    let run = call(site, line);
    assert_eq!((run.code, run.text()), (2, ""), "{line}: {}", run.stderr);
    assert!(words.iter().all(|word| run.stderr.contains(word)), "{line}: {}", run.stderr);
}

fn event(event_id: impl Into<Value>, order_id: impl Into<Value>, version: i64) -> String {
    let (event_id, order_id) = (event_id.into(), order_id.into());
    let status = format!("s{version}");
    json!({ "event_id": event_id, "order_id": order_id, "version": version, "status": status })
        .to_string()
}

fn digest(time: impl ToString, body: &str) -> String {
    hex::encode(hmac(SECRET, &[time.to_string().as_bytes(), b".", body.as_bytes()]))
}

fn orders(site: &Site) -> Vec<Vec<String>> {
    site.database.query("SELECT order_id, version, status FROM order_state ORDER BY order_id")
}

/// A running `sender` or `receiver`.
struct Listener {
    child: Child,
    address: SocketAddr,
    /// Its stderr, up to the line with the address.
    said: String,
}

impl Listener {
    fn start(site: &Site, line: &str) -> Self {
        let mut command = command(site, &format!("{line} --port 0"));
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let (mut stderr, mut said) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        while !said.contains("listening on") {
            assert_ne!(stderr.read_line(&mut said).unwrap(), 0, "{said}");
        }
        std::thread::spawn(move || std::io::copy(&mut stderr, &mut std::io::sink()));
        let address = said.rsplit_once("http://").unwrap().1.trim().parse().unwrap();
        Self { child, address, said }
    }

    fn receiver(site: &Site) -> Self {
        Self::start(site, "receiver --db hookledger.db --secret secret.txt")
    }

    fn get(&self, path: &str) -> Message {
        Request::new("").send(self.address, &format!("GET {path}")).unwrap()
    }

    fn post(&self, request: &Request) -> Message {
        request.send(self.address, "POST /webhook").unwrap()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}
