//! Reads an event with serde_json, as a check on the core's own reader. The `parse_event` fuzz
//! target uses this too.

use std::collections::BTreeMap;

use hookledger_core::{Id, MAX_JSON_DEPTH, OrderEvent, Quarantine};
use serde_json::Value;
use serde_json::value::RawValue;

fn read(body: &[u8]) -> Option<(String, String, i64, String)> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_slice(body).ok()?;
    let written = |name: &str| members.get(name).map(|value| value.get());
    let string =
        |name| serde_json::from_str::<String>(written(name)?).ok().filter(|text| !text.is_empty());
    let number =
        |name| written(name).filter(|text| matches!(text.as_bytes()[0], b'-' | b'0'..=b'9'));
    let id = |name| string(name).or(number(name).map(String::from));
    Some((id("event_id")?, id("order_id")?, number("version")?.parse().ok()?, string("status")?))
}

pub fn check_body(body: &[u8]) {
    // serde_json reserves these names, and may refuse numbers that fit no float.
    if String::from_utf8_lossy(body).contains("serde_json::private") {
        return;
    }
    let expected = match serde_json::from_slice::<Value>(body) {
        Ok(_) => read(body),
        Err(error) if error.to_string().starts_with("number out of range") => return,
        Err(_) => None,
    };
    let parsed = OrderEvent::parse(body);
    // serde_json's limit is higher.
    if parsed.err() == Some(Quarantine::TooDeep) {
        let brackets = body.iter().filter(|byte| b"[{".contains(byte)).count();
        return assert!(brackets > MAX_JSON_DEPTH as usize);
    }
    let found = parsed.ok().map(|event| {
        let [event_id, order_id, status] =
            [event.event_id(), event.order_id(), event.status()].map(|text| text.to_string());
        let entry = event.entry(Id::new(b"delivery").unwrap());
        assert_eq!(Some(entry.event), Id::new(event_id.as_bytes()));
        assert_eq!(Some(entry.object), Id::new(order_id.as_bytes()));
        (event_id, order_id, event.version(), status)
    });
    assert_eq!(found, expected, "{}", body.escape_ascii());
}
