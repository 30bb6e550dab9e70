//! Key forms, rotation and expiry.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use hmac::{Hmac, KeyInit, Mac};
use hookledger_core::{
    Headers, Key, KeyError, KeyForm, KeyRing, MAX_DECODED_KEY_BYTES, Refusal, Scheme, Window, sign,
    verify,
};
use proptest::prelude::*;

/// The index of the key that verifies a header with one signature from each of `secrets`.
fn matching(ring: &KeyRing<4>, secrets: &[&str], now_s: u64) -> Result<usize, Refusal> {
    let mut header = String::from("t=1000");
    for secret in secrets {
        let signed = sign(&Scheme::STRIPE, &Key::new(secret.as_bytes()), 1000, b"", b"", b"body");
        header += signed.to_string().trim_start_matches("t=1000");
    }
    let window = Window { now_s, tolerance_s: 300 };
    verify(&Scheme::STRIPE, ring, &Headers::new(header.as_bytes()), window, b"body")
        .map(|verified| verified.key_index())
}

#[test]
fn the_first_key_that_matches_is_named() {
    let mut ring = KeyRing::new();
    assert_eq!(matching(&ring, &["new"], 1000), Err(Refusal::BadSignature));
    for secret in [b"new", b"mid", b"old"] {
        ring.push(Key::new(secret)).unwrap();
    }
    assert_eq!(matching(&ring, &["new"], 1000), Ok(0));
    assert_eq!(matching(&ring, &["other", "old"], 1000), Ok(2));
    assert_eq!(matching(&ring, &["old", "mid"], 1000), Ok(1));
    assert_eq!(matching(&ring, &["other"], 1000), Err(Refusal::BadSignature));
}

#[test]
fn a_key_expires_by_the_time_of_receipt_and_keeps_its_place() {
    let mut ring = KeyRing::of(Key::new(b"old").expiring_at(1100));
    ring.push(Key::new(b"new")).unwrap();
    assert_eq!(matching(&ring, &["old"], 1099), Ok(0));
    assert_eq!(matching(&ring, &["old"], 1100), Err(Refusal::BadSignature));
    assert_eq!(matching(&ring, &["old", "new"], 1100), Ok(1));
}

#[test]
fn keys_of_every_length_are_padded_as_the_hmac_crate_pads_them() {
    let bytes: Vec<u8> = (1..=130).collect();
    for length in 0..=bytes.len() {
        let theirs = Hmac::<sha2::Sha256>::new_from_slice(&bytes[..length]).unwrap();
        let expected = theirs.chain_update(b"body").finalize().into_bytes();
        assert_eq!(Key::new(&bytes[..length]).tag(b"body")[..], expected[..], "{length} bytes");
    }
}

#[test]
fn each_form_decodes_its_secret_or_says_why_not() {
    let longest = "\0".repeat(MAX_DECODED_KEY_BYTES);
    for (form, secret, expected) in [
        (KeyForm::Text, "whsec_aGk=", Ok("whsec_aGk=")),
        (KeyForm::Text, "", Err(KeyError::Empty)),
        (KeyForm::Base64, "whsec_aGk=", Ok("hi")),
        (KeyForm::Base64, "aGk", Ok("hi")),
        (KeyForm::Base64, "whsec_", Err(KeyError::Empty)),
        (KeyForm::Base64, "a*k=", Err(KeyError::NotBase64)),
        (KeyForm::Base64, &"A".repeat(683), Ok(&longest)),
        (KeyForm::Base64, &"A".repeat(684), Err(KeyError::TooLong)),
        (KeyForm::Hex, "6869", Ok("hi")),
        (KeyForm::Hex, "686", Err(KeyError::NotHex)),
        (KeyForm::Hex, &"00".repeat(MAX_DECODED_KEY_BYTES), Ok(&longest)),
        (KeyForm::Hex, &"00".repeat(MAX_DECODED_KEY_BYTES + 1), Err(KeyError::TooLong)),
        (KeyForm::HtmlEscaped, "&lt;&amp;lt;&#039;&copy;", Ok("<&lt;'&copy;")),
        (KeyForm::HtmlEscaped, &"a".repeat(MAX_DECODED_KEY_BYTES + 1), Err(KeyError::TooLong)),
    ] {
        let expected = expected.map(|bytes| Key::new(bytes.as_bytes()).tag(b""));
        assert_eq!(form.key(secret.as_bytes()).map(|key| key.tag(b"")), expected, "{secret}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(1000))]

    #[test]
    fn base64_is_read_as_the_base64_crate_reads_it(
        symbols in prop::collection::vec(prop::sample::select(&b"AAQZagwz09+/+/-"[..]), 1..9),
    ) {
        let expected = STANDARD_NO_PAD.decode(&symbols).ok().map(|bytes| Key::new(&bytes).tag(b""));
        prop_assert_eq!(KeyForm::Base64.key(&symbols).ok().map(|key| key.tag(b"")), expected);
    }
}
