//! Every scheme reads a header as a naive parser does. The input's first line is the signature
//! header, and its second is the time header.

#![no_main]

#[path = "../../core/tests/core/schemes.rs"]
mod schemes;

use hookledger_core::{
    Encoding, Headers, MAX_HEADER_BYTES, MAX_SIGNATURES, Malformed, Part, Scheme, SignatureHeader,
};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut lines = input.split(|byte| *byte == b'\n');
    let [signature, time] = [lines.next(), lines.next()].map(Option::unwrap_or_default);
    let headers = Headers { signature, time, id: b"id", url: b"url" };
    for scheme in &schemes::SCHEMES {
        let parsed = SignatureHeader::parse(scheme, &headers)
            .map(|header| (header.time_s(), header.signatures().map(text).collect()));
        assert_eq!(parsed, parse_naively(scheme, &headers), "{scheme:?}");
    }
});

/// One character for each byte, so that any bytes can be handled as a string.
fn text(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

fn parse_naively(
    scheme: &Scheme<'_>,
    headers: &Headers<'_>,
) -> Result<(Option<u64>, Vec<String>), Malformed> {
    if headers.signature.len() > MAX_HEADER_BYTES {
        return Err(Malformed::TooLong);
    }
    let header = text(headers.signature);
    let values = |prefix: &str| -> Vec<String> {
        let items = header.split(|symbol| Some(symbol) == scheme.separator.map(char::from));
        let items = items.map(|item| item.strip_suffix(',').unwrap_or(item).trim_ascii());
        items.filter_map(|item| item.strip_prefix(prefix)).map(String::from).collect()
    };
    let in_alphabet = |symbol: char| match scheme.encoding == Encoding::HEX {
        true => "0123456789abcdefABCDEF".contains(symbol),
        false => symbol.is_digit(36) || "+/=".contains(symbol),
    };
    let mut signatures = values(scheme.signature_prefix);
    signatures.retain(|signature| !signature.is_empty() && signature.chars().all(in_alphabet));
    if signatures.is_empty() {
        return Err(Malformed::NoSignature);
    }
    if signatures.len() > MAX_SIGNATURES {
        return Err(Malformed::TooManySignatures);
    }
    if !scheme.signed.contains(&Part::Time) {
        return Ok((None, signatures));
    }
    match &scheme.time_prefix.map_or(vec![text(headers.time)], values)[..] {
        [time] if !time.starts_with('+') => {
            Ok((Some(time.parse().map_err(|_| Malformed::Time)?), signatures))
        }
        _ => Err(Malformed::Time),
    }
}
