//! Signs a request and then changes one byte. It verifies exactly when what is signed is intact
//! and the time is in the window, whether the body comes whole or in chunks.
//!
//! The input is seven bytes of choices, and then the body.

#![no_main]

#[path = "../../core/tests/core/schemes.rs"]
mod schemes;

use hookledger_core::{
    Encoding, Headers, Key, KeyRing, Part, Scheme, SignatureHeader, Verifier, Window, sign, verify,
};

const SIGNED_AT_S: u64 = 1000;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&[scheme, signer, part, at, flip, chunk, clock], body)) = input.split_first_chunk()
    else {
        return;
    };
    let scheme = &schemes::SCHEMES[usize::from(scheme) % schemes::SCHEMES.len()];
    let window = Window { now_s: SIGNED_AT_S - 128 + u64::from(clock), tolerance_s: 100 };
    let mut keys = KeyRing::<2>::of(Key::new(&[0xA]));
    keys.push(Key::new(&[0xB])).unwrap();
    // The third signer is not in the ring.
    let signer = signer % 3;
    let signature = sign(scheme, &Key::new(&[0xA + signer]), SIGNED_AT_S, b"id", b"url", body);

    let (signature, time) = (signature.to_string(), SIGNED_AT_S.to_string());
    let sent = [signature.as_bytes(), time.as_bytes(), b"id", b"url", body].map(<[u8]>::to_vec);
    let mut received = sent.clone();
    if let Some(byte) = received[usize::from(part) % sent.len()].get_mut(usize::from(at)) {
        *byte ^= flip;
    }

    let (headers, body) = split(&received);
    let whole = verify(scheme, &keys, &headers, window, body);
    let chunked = Verifier::begin(scheme, &keys, &headers, window).and_then(|mut verifier| {
        body.chunks(usize::from(chunk) + 1).for_each(|chunk| verifier.update(chunk));
        verifier.finish()
    });
    assert_eq!(whole, chunked);

    let is_intact = signed_content(scheme, &received) == signed_content(scheme, &sent);
    let is_timely = !scheme.signs(Part::Time) || (28..=228).contains(&clock);
    let expected = (is_intact && is_timely && signer < 2).then_some(usize::from(signer));
    assert_eq!(whole.ok().map(|verified| verified.key_index()), expected);
});

fn split([signature, time, id, url, body]: &[Vec<u8>; 5]) -> (Headers<'_>, &[u8]) {
    (Headers { signature, time, id, url }, body)
}

/// The signatures and all that they cover, whatever the header's spacing or the case of its hex.
fn signed_content(scheme: &Scheme<'_>, request: &[Vec<u8>; 5]) -> Option<Vec<Vec<u8>>> {
    let (headers, body) = split(request);
    let header = SignatureHeader::parse(scheme, &headers).ok()?;
    let fold =
        if scheme.encoding == Encoding::HEX { <[u8]>::to_ascii_lowercase } else { <[u8]>::to_vec };
    let mut content: Vec<_> = header.signatures().map(fold).collect();
    content.extend([header.time_text(), body].map(<[u8]>::to_vec));
    content.extend(scheme.signs(Part::Id).then(|| headers.id.to_vec()));
    content.extend(scheme.signs(Part::Url).then(|| headers.url.to_vec()));
    Some(content)
}
