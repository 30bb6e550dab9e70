//! Reads a few values out of a JSON body without building a tree of it.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;
use std::hash::Hasher;

use hookledger_core::{MAX_JSON_DEPTH, Quarantine};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use siphasher::sip::SipHasher13;

/// A well-formed JSON text.
pub(crate) struct Document<'a> {
    root: &'a str,
    /// The members of each object that a pointer has passed through, by the object's address.
    opened: RefCell<HashMap<*const u8, Members<'a>>>,
}

impl<'a> Document<'a> {
    pub(crate) fn parse(body: &'a [u8]) -> Result<Self, Quarantine> {
        let text = str::from_utf8(body).map_err(|error| match error.error_len() {
            None if error.valid_up_to() > 0 => Quarantine::Truncated,
            _ => Quarantine::NotUtf8,
        })?;
        let text = text.trim_start_matches('\u{feff}');
        if text.trim_ascii().is_empty() {
            return Err(Quarantine::EmptyBody);
        }
        if is_too_deep(text) {
            return Err(Quarantine::TooDeep);
        }
        let root = text.trim_matches([' ', '\t', '\n', '\r']);
        let mut opened = HashMap::new();
        // Reading an object's members checks all of it, which saves a pass.
        if let Ok(members) = serde_json::from_str(root) {
            opened.insert(root.as_ptr(), members);
        } else if let Err(error) = serde_json::from_str::<&RawValue>(root) {
            return Err(if error.is_eof() { Quarantine::Truncated } else { Quarantine::NotJson });
        }
        Ok(Self { root, opened: opened.into() })
    }

    /// The JSON text at a JSON Pointer. Of members with one name, the last counts.
    pub(crate) fn at(&self, pointer: &str) -> Option<&'a str> {
        pointer.split('/').skip(1).try_fold(self.root, |text, token| {
            if text.starts_with('[') {
                let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
                return items.get(token.parse::<usize>().ok()?).map(|item| item.get());
            }
            let unescaped =
                token.contains('~').then(|| token.replace("~1", "/").replace("~0", "~"));
            let name = unescaped.as_deref().unwrap_or(token);
            let mut opened = self.opened.borrow_mut();
            let members = opened.entry(text.as_ptr());
            let Members(members) =
                members.or_insert_with(|| serde_json::from_str(text).unwrap_or_default());
            members.iter().rfind(|(key, _)| key.0 == name).map(|(_, value)| value.get())
        })
    }

    /// A string's content, or a number or boolean as it was written. Empty text counts as none.
    pub(crate) fn text(&self, pointer: &str) -> Option<String> {
        let raw = self.at(pointer)?;
        let text = match raw.bytes().next()? {
            b'"' => serde_json::from_str(raw).ok()?,
            b'{' | b'[' | b'n' => return None,
            _ => raw.to_owned(),
        };
        Some(text).filter(|text: &String| !text.is_empty())
    }

    /// A digest of a value that ignores spacing, escapes and the order of members.
    pub(crate) fn digest(&self, pointer: &str) -> u64 {
        let raw = self.at(pointer).unwrap_or("null");
        // Half a surrogate pair is well-formed JSON, but no string.
        serde_json::from_str(raw).map_or_else(|_| text_digest(raw), |Content(digest)| digest)
    }
}

pub(crate) fn text_digest(text: &str) -> u64 {
    hash(b's', text.as_bytes())
}

fn hash(tag: u8, bytes: &[u8]) -> u64 {
    let mut hasher = SipHasher13::new_with_keys(tag.into(), 0);
    hasher.write(bytes);
    hasher.finish()
}

fn hash_pair(tag: u8, first: u64, second: u64) -> u64 {
    hash(tag, &(u128::from(first) << 64 | u128::from(second)).to_le_bytes())
}

fn is_too_deep(text: &str) -> bool {
    // Counting is far quicker than following strings, and settles it for most bodies.
    let openers = |chunk: &[u8]| chunk.iter().map(|byte| u8::from(byte | 0x20 == b'{')).sum::<u8>();
    if text.as_bytes().chunks(128).map(openers).map(u32::from).sum::<u32>() <= MAX_JSON_DEPTH {
        return false;
    }
    let (mut depth, mut in_string, mut escaped) = (0u32, false, false);
    text.bytes().any(|byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_JSON_DEPTH
    })
}

#[derive(serde::Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Default)]
struct Members<'a>(Vec<(Name<'a>, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// The digest of any value. It is stored in each object's state, so it must never change.
struct Content(u64);

impl<'a> Deserialize<'a> for Content {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(0))
    }
}

impl<'a> Visitor<'a> for Content {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(Self(hash(b'n', b"")))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self, E> {
        Ok(Self(hash(b'b', &[flag.into()])))
    }

    // Other numbers arrive as a map that holds their text.
    fn visit_u64<E>(self, number: u64) -> Result<Self, E> {
        Ok(Self(hash(b'u', &number.to_le_bytes())))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self, E> {
        Ok(Self(hash(b'i', &number.to_le_bytes())))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self, E> {
        Ok(Self(text_digest(text)))
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut items: A) -> Result<Self, A::Error> {
        let mut digest = hash(b'[', b"");
        while let Some(Self(item)) = items.next_element()? {
            digest = hash_pair(b'[', digest, item);
        }
        Ok(Self(digest))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<Self, A::Error> {
        let mut sum = hash(b'{', b"");
        while let Some((Self(name), Self(value))) = members.next_entry()? {
            sum = sum.wrapping_add(hash_pair(b'{', name, value));
        }
        Ok(Self(sum))
    }
}
