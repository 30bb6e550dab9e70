//! Values that check themselves as they are read, so that a bad one is refused with its line.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};

use serde::de::value::StringDeserializer;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use wildmatch::WildMatchPattern;

use crate::time::{parse_duration_ms, parse_timestamp};

/// A host and port to listen on.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(try_from = "String")]
pub struct Address(pub SocketAddr);

impl Address {
    /// Where a client on this machine finds a listener.
    pub fn reachable(mut self) -> SocketAddr {
        if self.0.ip().is_unspecified() {
            self.0.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        self.0
    }
}

impl TryFrom<String> for Address {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let found = text.trim().to_socket_addrs().ok().and_then(Iterator::min);
        found.map(Self).ok_or("expected an address and port, like \"127.0.0.1:8080\"")
    }
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "toml::Value")]
pub struct Duration {
    pub ms: i64,
}

impl Duration {
    pub const fn seconds(seconds: i64) -> Self {
        Self { ms: seconds * 1000 }
    }

    pub const fn days(days: i64) -> Self {
        Self::seconds(days * 86_400)
    }
}

impl TryFrom<toml::Value> for Duration {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let text = value.as_str().ok_or("expected a duration with its unit, like \"30s\"")?;
        parse_duration_ms(text).map(|ms| Self { ms })
    }
}

/// A number of bytes.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Size(pub usize);

impl TryFrom<toml::Value> for Size {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        // Both databases refuse a value of about 1 GB.
        const LARGEST: u64 = 512 << 20;
        let bytes = match value {
            toml::Value::Integer(bytes) => bytes.try_into().ok(),
            toml::Value::String(text) => {
                text.trim().parse().ok().map(|bytesize::ByteSize(bytes)| bytes)
            }
            _ => None,
        };
        let bytes = bytes.filter(|bytes| (1..=LARGEST).contains(bytes));
        bytes
            .map(|bytes| Self(bytes as usize))
            .ok_or("expected a size like \"25MiB\", up to 512MiB")
    }
}

/// A moment in epoch seconds, written as a TOML time, a date, or either in quotes.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub(crate) struct Moment(pub u64);

impl TryFrom<toml::Value> for Moment {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let time = match value {
            toml::Value::Datetime(time) => parse_timestamp(&time.to_string()),
            other => other.as_str().and_then(parse_timestamp),
        };
        let seconds = time.map(|time| time.as_second().max(0).unsigned_abs());
        seconds
            .map(Self)
            .ok_or("expected a time like 2027-01-05T00:00:00Z, or a date like 2027-01-05")
    }
}

/// A topic in which `*` matches any text.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "String")]
pub struct Pattern {
    text: String,
    matcher: WildMatchPattern<'*', '\0'>,
}

impl Pattern {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn matches(&self, topic: &str) -> bool {
        self.matcher.matches(topic)
    }

    /// Greater for a pattern that says more: an exact topic is above every wildcard.
    pub(crate) fn specificity(&self) -> (bool, usize) {
        (!self.text.contains('*'), self.text.len())
    }
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self { matcher: WildMatchPattern::new(&text), text }
    }
}

/// An HTTP or HTTPS address. It displays without its query, which may hold a token.
#[derive(Clone, Deserialize, PartialEq, Eq)]
#[serde(try_from = "String")]
pub struct Url(pub http::Uri);

impl TryFrom<String> for Url {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        const EXPECTED: &str = "expected a URL that starts with http:// or https://";
        let uri: http::Uri = text.trim().parse().map_err(|_| EXPECTED)?;
        match (uri.scheme_str(), uri.authority()) {
            (_, Some(host)) if host.as_str().contains('@') => {
                Err("a URL cannot hold a password; check a signature in the app instead")
            }
            (Some("http" | "https"), Some(host)) if !host.host().is_empty() => Ok(Self(uri)),
            _ => Err(EXPECTED),
        }
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.to_string().split('?').next().unwrap_or_default())
    }
}

/// Reads one of an enum's words in any letter case.
pub(crate) fn any_case<'a, D: Deserializer<'a>, T: DeserializeOwned>(
    from: D,
) -> Result<T, D::Error> {
    T::deserialize(StringDeserializer::new(String::deserialize(from)?.trim().to_lowercase()))
}

/// Reads a list, or one value that stands for a list of one.
pub(crate) fn one_or_many<'a, D: Deserializer<'a>, T: DeserializeOwned>(
    from: D,
) -> Result<Vec<T>, D::Error> {
    let items = match toml::Value::deserialize(from)? {
        toml::Value::Array(items) => items,
        item => vec![item],
    };
    let read = |item: toml::Value| {
        item.try_into().map_err(|error: toml::de::Error| Error::custom(error.message()))
    };
    items.into_iter().map(read).collect()
}
