//! The core's allocation-free reader finds the same event as serde_json, or none where it does.

#![no_main]

#[path = "../../core/tests/core/event_model.rs"]
mod event_model;

libfuzzer_sys::fuzz_target!(|body: &[u8]| event_model::check_body(body));
