//! Signing, then verifying: every scheme, any chunking, and the edges of the window.

use base64::prelude::{BASE64_STANDARD, Engine};
use hookledger_core::{
    Headers, Key, KeyRing, Part, Refusal, Scheme, Verified, Verifier, Window, sign, verify,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::schemes::SCHEMES;

#[derive(Clone, Debug)]
struct Request {
    scheme: Scheme<'static>,
    secret: Vec<u8>,
    signature: String,
    time_s: u64,
    id: Vec<u8>,
    url: Vec<u8>,
    body: Vec<u8>,
}

impl Request {
    fn verify_in_chunks(&self, chunk_bytes: usize, now_s: u64) -> Result<Verified, Refusal> {
        let time = self.time_s.to_string();
        let signature = self.signature.as_bytes();
        let headers = Headers { signature, time: time.as_bytes(), id: &self.id, url: &self.url };
        let keys = KeyRing::<1>::of(Key::new(&self.secret));
        let window = Window { now_s, tolerance_s: 300 };
        let mut verifier = Verifier::begin(&self.scheme, &keys, &headers, window)?;
        self.body.chunks(chunk_bytes).for_each(|chunk| verifier.update(chunk));
        verifier.finish()
    }

    fn verify(&self) -> Result<Verified, Refusal> {
        self.verify_in_chunks(usize::MAX, self.time_s)
    }
}

prop_compose! {
    fn request()(
        scheme in select(&SCHEMES[..]),
        secret in vec(any::<u8>(), 1..150),
        time_s in any::<u64>(),
        id in vec(any::<u8>(), 1..40),
        url in vec(any::<u8>(), 1..40),
        body in vec(any::<u8>(), 0..300),
    ) -> Request {
        let signature = sign(&scheme, &Key::new(&secret), time_s, &id, &url, &body).to_string();
        Request { scheme, secret, signature, time_s, id, url, body }
    }
}

fn flip(bytes: &mut Vec<u8>, at: Index) {
    if bytes.is_empty() {
        bytes.push(0);
    } else {
        *at.get_mut(bytes) ^= 1;
    }
}

proptest! {
    #![proptest_config(crate::seeded(256))]

    #[test]
    fn a_signed_request_verifies_in_any_chunks(request in request(), chunk_bytes in 1..310usize) {
        let verified = request.verify_in_chunks(chunk_bytes, request.time_s)?;
        let signed_at_s = request.scheme.signs(Part::Time).then_some(request.time_s);
        prop_assert_eq!(verified.signed_at_s(), signed_at_s);
    }

    #[test]
    fn a_change_is_refused_exactly_where_it_is_signed(request in request(), at: Index) {
        let refused = |edit: &dyn Fn(&mut Request)| {
            let mut edited = request.clone();
            edit(&mut edited);
            edited.verify() == Err(Refusal::BadSignature)
        };
        let retime = |request: &mut Request| {
            let (old, new) = (request.time_s, request.time_s ^ 1);
            request.signature = request.signature.replace(&old.to_string(), &new.to_string());
            request.time_s = new;
        };
        let signs = |part| request.scheme.signs(part);
        prop_assert!(refused(&|request| flip(&mut request.body, at)));
        prop_assert!(refused(&|request| flip(&mut request.secret, at)));
        prop_assert_eq!(refused(&|request| flip(&mut request.id, at)), signs(Part::Id));
        prop_assert_eq!(refused(&|request| flip(&mut request.url, at)), signs(Part::Url));
        prop_assert_eq!(refused(&retime), signs(Part::Time));
    }

    #[test]
    fn only_a_signed_time_is_held_to_the_window(request in request()) {
        let far_off = request.verify_in_chunks(usize::MAX, request.time_s ^ (1 << 20));
        prop_assert_eq!(far_off.is_err(), request.scheme.signs(Part::Time));
    }
}

fn judge(time_s: u64, now_s: u64, tolerance_s: u64, body: &[u8]) -> Result<(), Refusal> {
    let key = Key::new(b"secret");
    let signature = sign(&Scheme::STRIPE, &key, time_s, b"", b"", b"signed").to_string();
    let (headers, window) = (Headers::new(signature.as_bytes()), Window { now_s, tolerance_s });
    verify(&Scheme::STRIPE, &KeyRing::<1>::of(key), &headers, window, body).map(drop)
}

#[test]
fn exactly_the_tolerance_passes_in_either_direction() {
    let stale = |offset_s| Err(Refusal::Stale { offset_s });
    for (time_s, now_s, tolerance_s, expected) in [
        (700, 1000, 300, Ok(())),
        (699, 1000, 300, stale(-301)),
        (1300, 1000, 300, Ok(())),
        (1301, 1000, 300, stale(301)),
        (1000, 1000, 0, Ok(())),
        (1001, 1000, 0, stale(1)),
        (u64::MAX, 0, 300, stale(i64::MAX)),
        (0, u64::MAX, 300, stale(-i64::MAX)),
        (u64::MAX, 0, u64::MAX, Ok(())),
    ] {
        assert_eq!(judge(time_s, now_s, tolerance_s, b"signed"), expected, "{time_s} at {now_s}");
    }
}

#[test]
fn the_signature_is_judged_before_the_window() {
    assert_eq!(judge(0, 1000, 300, b"forged"), Err(Refusal::BadSignature));
}

#[test]
fn every_bit_of_the_signature_is_compared() {
    let (key, window) = (Key::new(b"secret"), Window { now_s: 0, tolerance_s: 0 });
    let (genuine, keys) = (key.tag(b"body"), KeyRing::<1>::of(key));
    let passes = |tag: [u8; 32]| {
        [
            (Scheme::HEX_BODY, hex::encode(tag)),
            (Scheme::HEX_BODY, hex::encode_upper(tag)),
            (Scheme::SHOPIFY, BASE64_STANDARD.encode(tag)),
        ]
        .map(|(scheme, text)| {
            verify(&scheme, &keys, &Headers::new(text.as_bytes()), window, b"body").is_ok()
        })
    };
    assert_eq!(passes(genuine), [true; 3]);
    for bit in 0..256 {
        let mut forged = genuine;
        forged[bit / 8] ^= 1 << (bit % 8);
        assert_eq!(passes(forged), [false; 3], "bit {bit}");
    }
}
