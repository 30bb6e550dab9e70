//! The requests by which providers test an endpoint.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use hookledger_core::Key;
use http::HeaderMap;
use serde_json::json;

use crate::json::Document;
use crate::provider::{Dialect, Handshake};

/// Slack's handshake is a few hundred bytes, so larger bodies are not even searched for it.
const MAX_HANDSHAKE_BYTES: usize = 2048;

/// What to answer, with status 200.
pub struct HandshakeAnswer {
    pub header: Option<(&'static str, String)>,
    pub json: String,
}

/// A handshake that comes without a signature.
pub(super) fn unsigned(
    dialect: &Dialect,
    request: &HeaderMap,
    body: &[u8],
    newest_key: Option<&Key>,
) -> Option<HandshakeAnswer> {
    let header = match dialect.handshake? {
        Handshake::StandardWebhooks => {
            let challenge = request.get("webhook-challenge")?;
            // The answer is made with a derived key, so it can never pass as a signature.
            let tag = Key::new(&newest_key?.tag(b"wev-v1")).tag(challenge.as_bytes());
            Some(("webhook-challenge-response", format!("v1,{}", BASE64_STANDARD.encode(tag))))
        }
        Handshake::Woocommerce if !request.contains_key(&dialect.scheme.header) => {
            str::from_utf8(body.strip_prefix(b"webhook_id=")?).ok()?.parse::<u64>().ok()?;
            None
        }
        Handshake::Woocommerce | Handshake::Slack => return None,
    };
    Some(HandshakeAnswer { header, json: json!({ "ok": true }).to_string() })
}

/// A handshake among the requests that verified.
pub(super) fn signed(dialect: &Dialect, body: &[u8]) -> Option<HandshakeAnswer> {
    const TYPE: &str = "url_verification";
    let may_be_one = dialect.handshake? == Handshake::Slack
        && body.len() <= MAX_HANDSHAKE_BYTES
        && str::from_utf8(body).ok()?.contains(TYPE);
    let document = may_be_one.then(|| Document::parse(body).ok())??;
    let challenge =
        document.text("/challenge").filter(|_| document.text("/type").as_deref() == Some(TYPE))?;
    Some(HandshakeAnswer { header: None, json: json!({ "challenge": challenge }).to_string() })
}
