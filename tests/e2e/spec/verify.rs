use serde_json::{Value, json};

use super::{assert_fails, digest, folder, result};
use crate::support::{SECRET, Site, now_s};

const BODY: &str = "{\"note\": \"주문 \\u0026\"}\r\n";
const VERIFY: &str = "verify --secret secret.txt --delivery delivery.json";

#[track_caller]
fn reason(site: &Site, signature: impl Into<Value>, flags: &str) -> String {
    let file = json!({ "delivery_id": "d", "signature": signature.into(), "body": BODY });
    site.write("delivery.json", file.to_string());
    let verdict = result(site, &format!("{VERIFY} {flags}"));
    let reason = verdict["reason"].as_str().unwrap();
    assert_eq!(verdict, json!({ "ok": reason == "ok", "reason": reason }));
    reason.into()
}

fn signed_at(time: impl ToString) -> String {
    format!("t={},v1={}", time.to_string(), digest(time, BODY))
}

#[test]
fn each_header_gets_its_reason() {
    let (site, good, wrong) = (folder(), digest(1000, BODY), "0".repeat(64));
    let cases = [
        (format!("t=1000,v1={good}"), "ok"),
        (format!(" v1={good} , t=1000 "), "ok"),
        (format!("t=1000,v1={}", good.to_uppercase()), "ok"),
        (format!("t=1000,v1={wrong},v1={good}"), "ok"),
        (format!("t=1000,v1={good},v1={wrong}"), "ok"),
        (format!("v0=x,t=1000,junk,v1=zz,,v1={good}"), "ok"),
        (signed_at("001000"), "ok"),
        (format!("t=001000,v1={good}"), "bad_signature"),
        (format!("t=1000,v1={wrong}"), "bad_signature"),
        (format!("t=1000,v1={}", &good[..62]), "bad_signature"),
        (format!("t=1000,v1={}", &good[..63]), "bad_signature"),
        (format!("t=1000,v1={good}00"), "bad_signature"),
        (format!("t=1,v1={wrong}"), "bad_signature"),
        (signed_at(u64::MAX), "stale"),
        (signed_at("18446744073709551616"), "malformed"),
        (signed_at("+1000"), "malformed"),
        (signed_at("-1"), "malformed"),
        (signed_at("1000.0"), "malformed"),
        (signed_at(""), "malformed"),
        (format!("t=1000,t=1001,v1={good}"), "malformed"),
        (format!("v1={good}"), "malformed"),
        (format!("t=1000,v0={good}"), "malformed"),
        ("t=1000,v1=".into(), "malformed"),
        ("t=1000,v1=not-hex".into(), "malformed"),
        (String::new(), "malformed"),
    ];
    for (header, expected) in cases {
        assert_eq!(reason(&site, &*header, "--now 1000"), expected, "{header}");
    }
    assert_eq!(reason(&site, Value::Null, ""), "malformed");
}

#[test]
fn exactly_the_tolerance_passes_in_both_directions() {
    let site = folder();
    for (time, expected) in [(699, "stale"), (700, "ok"), (1300, "ok"), (1301, "stale")] {
        assert_eq!(reason(&site, signed_at(time), "--now 1000"), expected, "{time}");
    }
    assert_eq!(reason(&site, signed_at(1000), "--now 1000 --tolerance 0"), "ok");
    assert_eq!(reason(&site, signed_at(1001), "--now=1000 --tolerance=0"), "stale");
    assert_eq!(reason(&site, signed_at(now_s()), ""), "ok");
    assert_eq!(reason(&site, signed_at(now_s() - 301), ""), "stale");
}

#[test]
fn what_an_editor_puts_around_a_secret_is_no_part_of_it() {
    let site = folder();
    for (before, after) in [("", ""), ("", "\r\n"), ("\n  ", "\t\n\n"), ("\u{feff}", "\r\n")] {
        site.write("secret.txt", format!("{before}{SECRET}{after}"));
        assert_eq!(reason(&site, signed_at(1000), "--now 1000"), "ok");
    }
}

#[test]
fn a_wrong_call_names_its_file_and_cause() {
    let site = folder();
    assert_fails(&site, VERIFY, &["delivery.json", "No such file"]);
    site.write("delivery.json", "{\"signature\": ");
    assert_fails(&site, VERIFY, &["delivery.json", "line 1"]);
    site.write("delivery.json", "{\"signature\": \"t=1\"}");
    assert_fails(&site, VERIFY, &["delivery.json", "body"]);
    site.write("secret.txt", " \n");
    assert_fails(&site, VERIFY, &["secret.txt", "empty"]);
    assert_fails(&site, &format!("{VERIFY} --now soon"), &["--now"]);
    assert_fails(&site, "verify --secret secret.txt", &["--delivery"]);
    assert_fails(&site, "receiver --db a.db", &["--port", "--secret"]);
    assert_fails(&site, "receiver --port 0 --db a.db --secret secret.txt", &["secret.txt"]);
    site.write("notes.db", "This is no database, though it is long enough to have a header.");
    assert_fails(&site, "receiver --drain --db notes.db", &["notes.db"]);
}
