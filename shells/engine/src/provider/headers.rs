//! Which of a request's headers are kept, and the form in which they are stored.

use bytes::Bytes;
use http::HeaderMap;

use super::Dialect;

/// Kept for every provider, as an app may need them to read the body.
const ALWAYS_KEPT: [&str; 2] = ["content-type", "user-agent"];

/// Headers as lines of `name: value`, with lower-case names. A value never holds a line break.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StoredHeaders(pub Bytes);

impl StoredHeaders {
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[u8])> + Clone {
        self.0.split(|byte| *byte == b'\n').filter_map(|line| {
            let (name, rest) = line.split_at(line.iter().position(|byte| *byte == b':')?);
            Some((str::from_utf8(name).ok()?, rest.get(2..)?))
        })
    }

    pub fn get(&self, name: &str) -> Option<&[u8]> {
        self.iter().find(|(stored, _)| *stored == name).map(|(_, value)| value)
    }

    /// A value that is not empty, as text.
    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name).filter(|value| !value.is_empty()).map(as_text)
    }

    /// Every name and value, as text.
    pub fn texts(&self) -> impl Iterator<Item = (String, String)> {
        self.iter().map(|(name, value)| (name.to_owned(), as_text(value)))
    }

    pub(crate) fn to_map(&self) -> HeaderMap {
        let typed =
            |(name, value): (&str, &[u8])| Some((name.parse().ok()?, value.try_into().ok()?));
        self.iter().filter_map(typed).collect::<Vec<(http::HeaderName, _)>>().into_iter().collect()
    }
}

impl<'a, V: AsRef<[u8]>> FromIterator<(&'a str, V)> for StoredHeaders {
    fn from_iter<I: IntoIterator<Item = (&'a str, V)>>(headers: I) -> Self {
        let mut lines = Vec::with_capacity(256);
        for (name, value) in headers {
            for part in [name.as_bytes(), b": ", value.as_ref(), b"\n"] {
                lines.extend_from_slice(part);
            }
        }
        Self(lines.into())
    }
}

impl Dialect {
    /// The allow-list. It names each header, so that no credential matches by accident.
    pub(crate) fn keeps(&self, name: &str) -> bool {
        self.is_single_valued(name)
            || name == self.scheme.header
            || ALWAYS_KEPT.contains(&name)
            || self.fields.headers.iter().any(|kept| kept.0 == name)
    }

    /// The kept headers of a request, one line each. The error names a single-valued header that
    /// has two different values.
    pub(crate) fn keep<'a>(&self, headers: &'a HeaderMap) -> Result<StoredHeaders, &'a str> {
        let names = headers.keys().map(http::HeaderName::as_str).filter(|name| self.keeps(name));
        let merged = names.map(|name| {
            let mut values =
                headers.get_all(name).into_iter().map(|value| value.as_bytes().trim_ascii());
            if self.is_single_valued(name) {
                let first = values.next().map(without_repeats).unwrap_or_default();
                let is_single = values.all(|value| without_repeats(value) == first)
                    && !(first.contains(&b',') && self.is_never_a_list(name));
                return if is_single { Ok((name, first.to_vec())) } else { Err(name) };
            }
            let separator = self.scheme.separator.filter(|_| name == self.scheme.header);
            let mut values: Vec<_> = values.collect();
            values.dedup();
            Ok((name, self.redact(name, &values.join(&separator.unwrap_or(b',')))))
        });
        merged.collect()
    }

    /// A header's value, without any item that hints at the secret.
    pub(crate) fn redact(&self, name: &str, value: &[u8]) -> Vec<u8> {
        let (Some(item), Some(separator)) = (&self.redacted_item, self.scheme.separator) else {
            return value.to_vec();
        };
        let items = value.split(|byte| *byte == separator);
        let kept = items.filter(|it| {
            name != self.scheme.header || !it.trim_ascii().starts_with(item.as_bytes())
        });
        kept.collect::<Vec<_>>().join(&separator)
    }

    /// A comma in a tenant or topic is where a proxy joined two values. In an id it may be text.
    fn is_never_a_list(&self, name: &str) -> bool {
        self.fields.tenant.headers().chain(self.fields.topic.headers()).any(|it| it == name)
    }

    pub(crate) fn is_single_valued(&self, name: &str) -> bool {
        let scheme = &self.scheme;
        (name == scheme.header && scheme.separator.is_none())
            || [&scheme.time_header, &scheme.id_header].into_iter().flatten().any(|it| it == name)
            || self.fields.read_headers().any(|read| read == name)
    }
}

/// A proxy may join repeated lines of one header with commas.
fn without_repeats(value: &[u8]) -> &[u8] {
    let mut parts = value.split(|byte| *byte == b',').map(<[u8]>::trim_ascii);
    let first = parts.next().unwrap_or_default();
    if parts.all(|part| part == first) { first } else { value }
}

/// Bytes that are not UTF-8 are escaped, not replaced, so that different ids stay different.
fn as_text(value: &[u8]) -> String {
    str::from_utf8(value).map_or_else(|_| value.escape_ascii().to_string(), str::to_owned)
}
