//! Known answers from RFC 4231 and from Stripe's own SDK.

use hookledger_core::{Headers, KeyForm, KeyRing, Scheme, Window, verify};
use serde_json::Value;

fn vectors(scheme: &str) -> Vec<Value> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../shared/facts/vectors.json");
    let mut vectors: Vec<Value> = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    vectors.retain(|vector| vector["scheme"] == scheme);
    assert!(!vectors.is_empty(), "no vectors for {scheme}");
    vectors
}

fn bytes(text: &Value) -> &[u8] {
    text.as_str().unwrap().as_bytes()
}

#[test]
#[ignore = "needs ../shared"]
fn tags_match_rfc_4231() {
    for vector in vectors("hmac-sha256") {
        let key = KeyForm::Hex.key(bytes(&vector["secret"])).unwrap();
        let tag = key.tag(&hex::decode(bytes(&vector["body"])).unwrap());
        assert_eq!(vector["expect"], hex::encode(tag), "{}", vector["id"]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn headers_signed_by_stripes_sdk_get_the_expected_reason() {
    for vector in vectors("stripe") {
        let keys = KeyRing::<1>::of(Scheme::STRIPE.key_form.key(bytes(&vector["secret"])).unwrap());
        let headers = Headers::new(bytes(&vector["headers"]["stripe-signature"]));
        let window = Window { now_s: vector["now"].as_u64().unwrap(), tolerance_s: 300 };
        let result = verify(&Scheme::STRIPE, &keys, &headers, window, bytes(&vector["body"]));
        let reason = result.map_or_else(|refusal| refusal.reason().as_str(), |_| "ok");
        assert_eq!(vector["expect"], reason, "{}", vector["id"]);
    }
}
