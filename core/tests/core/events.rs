//! Reading an order event without allocating.

use hookledger_core::Quarantine::{
    self, EmptyBody, MissingField, MissingId, NoVersion, NotJson, NotUtf8, TooDeep, Truncated,
};
use hookledger_core::{MAX_JSON_DEPTH, OrderEvent};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::event_model::check_body;

const BODY: &str = r#"{"event_id": "é\u00e9\ud83d\ude00\b\f\n\r\t\"\\\/", "\u006frder_id":-7.0e+1,
    "lines": [{"version": 9, "a": [[], {}]}, true, false, null], "version": 20, "status": "paid" }"#;

/// The fault in a sound event after `member` is added at its end.
fn fault_with(member: &str) -> Option<Quarantine> {
    let body = format!(r#"{{"event_id":1,"order_id":7,"version":2,"status":"x",{member}}}"#);
    check_body(body.as_bytes());
    OrderEvent::parse(body.as_bytes()).err()
}

#[test]
fn escapes_are_undone_numbers_stay_as_written_and_inner_members_are_skipped() {
    let event = OrderEvent::parse(BODY.as_bytes()).unwrap();
    assert_eq!(event.event_id().to_string(), "éé😀\u{8}\u{c}\n\r\t\"\\/");
    assert_eq!((event.order_id().to_string().as_str(), event.version()), ("-7.0e+1", 20));
}

#[test]
fn a_body_that_is_no_event_says_why() {
    for (body, fault) in
        [(&b""[..], EmptyBody), (b"\"\xFF\"", NotUtf8), (b"{} {}", NotJson), (b"[]", MissingId)]
    {
        assert_eq!(OrderEvent::parse(body).err(), Some(fault));
    }
    for (member, fault) in [
        (r#""event_id":"""#, Some(MissingId)),
        (r#""order_id":[7]"#, Some(MissingId)),
        (r#""version":"2""#, Some(NoVersion)),
        (r#""version":2.0"#, Some(NoVersion)),
        (r#""version":9223372036854775808"#, Some(NoVersion)),
        (r#""version":9223372036854775807"#, None),
        (r#""version":-9223372036854775808"#, None),
        (r#""status":3"#, Some(MissingField)),
        (r#""status":"""#, Some(MissingField)),
        (r#""note":"\ud83d""#, Some(NotJson)),
        (r#""note":"\ude00""#, Some(NotJson)),
        (r#""note":01"#, Some(NotJson)),
        (r#""note":[1,]"#, Some(NotJson)),
        ("", Some(NotJson)),
    ] {
        assert_eq!(fault_with(member), fault, "{member}");
    }
}

#[test]
fn every_beginning_of_a_body_is_truncated() {
    for (end, _) in BODY.char_indices().skip(1) {
        assert_eq!(OrderEvent::parse(&BODY.as_bytes()[..end]).err(), Some(Truncated), "{end}");
    }
}

#[test]
fn the_depth_limit_is_exact() {
    let nested = |depth: usize| format!(r#""deep":{}{}"#, "[".repeat(depth), "]".repeat(depth));
    assert_eq!(fault_with(&nested(MAX_JSON_DEPTH as usize - 1)), None);
    assert_eq!(fault_with(&nested(MAX_JSON_DEPTH as usize)), Some(TooDeep));
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn an_edited_body_is_read_as_serde_json_reads_it(
        edits in vec((any::<Index>(), 0..2usize, select(&b"{}[]\",:\\ \n\x0c-+.019eud\xFF"[..])), 1..3),
    ) {
        let mut body = BODY.as_bytes().to_vec();
        for (at, removed, byte) in edits {
            let at = at.index(body.len());
            body.splice(at..at + removed, [byte]);
        }
        check_body(&body);
    }
}
