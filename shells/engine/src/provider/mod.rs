//! Providers as data. Each preset is a TOML file in the form that users write themselves.

mod fields;
mod headers;
mod mapping;
mod sample;
mod scheme;

use std::sync::LazyLock;

use serde::Deserialize;

pub(crate) use fields::{Field, Fields, KeyPart, Pointer, Selector};
pub use headers::StoredHeaders;
pub(crate) use mapping::Mapping;
pub use sample::{Sample, SampleOptions};
pub(crate) use scheme::{HeaderScheme, SchemeForm};

use crate::digest;

/// Topics under this prefix are hookledger's own.
pub(crate) const RESERVED_PREFIX: &str = "hookledger/";

/// The tenant where a provider names none.
pub(crate) const DEFAULT_TENANT: &str = "default";

/// Tenants, topics and kinds are indexed, so longer ones are cut and given a digest.
const MAX_LABEL_BYTES: usize = 255;

const PRESETS: [(&str, &str); 11] = [
    ("generic", include_str!("../../presets/generic.toml")),
    ("stripe", include_str!("../../presets/stripe.toml")),
    ("shopify", include_str!("../../presets/shopify.toml")),
    ("github", include_str!("../../presets/github.toml")),
    ("standard-webhooks", include_str!("../../presets/standard-webhooks.toml")),
    ("slack", include_str!("../../presets/slack.toml")),
    ("paddle", include_str!("../../presets/paddle.toml")),
    ("square", include_str!("../../presets/square.toml")),
    ("woocommerce", include_str!("../../presets/woocommerce.toml")),
    ("razorpay", include_str!("../../presets/razorpay.toml")),
    ("lemonsqueezy", include_str!("../../presets/lemonsqueezy.toml")),
];

/// Every preset's families of headers, each with its provider's name.
pub(crate) static ALL_DIALECTS: LazyLock<Vec<(&str, Dialect)>> = LazyLock::new(|| {
    let of = |name| dialects(name).into_iter().flatten().map(move |dialect| (name, dialect));
    PRESETS.iter().flat_map(|(name, _)| of(name)).collect()
});

/// One family of a provider's headers, and how the deliveries that use it are read.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Dialect {
    pub scheme: HeaderScheme,
    pub fields: Fields,
    pub objects: Vec<Mapping>,
    pub handshake: Option<Handshake>,
    /// A request without a delivery id is malformed, not merely quarantined.
    pub refuses_without_delivery_id: bool,
    /// The body may be a form, with or without JSON in its `payload` field.
    pub reads_forms: bool,
    /// The part of the body that is the object's content. The default is all of it.
    pub snapshot: Pointer,
    /// The status is the object's whole content, and is required.
    pub status_is_content: bool,
    pub event_time_breaks_ties: bool,
    pub livemode: Option<Pointer>,
    /// Where a signed body names the tenant that an unsigned header does.
    pub tenant_in_body: Vec<Pointer>,
    /// Fields that a snapshot has and a true delete lacks.
    pub snapshot_markers: Vec<Pointer>,
    /// An item of the signature header that is never stored.
    pub redacted_item: Option<String>,
    pub sample: sample::Template,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Handshake {
    Slack,
    StandardWebhooks,
    Woocommerce,
}

impl Dialect {
    pub(crate) fn custom(scheme: HeaderScheme, fields: Option<Fields>) -> Self {
        Self { scheme, fields: fields.unwrap_or_default(), ..Self::default() }
    }

    pub(crate) fn has_tenant_header(&self) -> bool {
        self.fields.tenant.headers().next().is_some()
    }

    /// A header names a host, whose case, scheme, port and trailing dot mean nothing. A path
    /// stays, as two shops can share a host. An id from a body is opaque.
    pub(crate) fn tenant_name(&self, written: &str) -> String {
        if !self.has_tenant_header() {
            return label(written.to_owned());
        }
        let written = written.trim().to_lowercase();
        let place = written.split_once("://").map_or(&*written, |(_, rest)| rest);
        let (host, path) = place.split_at(place.find('/').unwrap_or(place.len()));
        let port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
        let host = port.map_or(host, |(host, _)| host).trim_end_matches('.');
        label(format!("{host}{}", path.trim_end_matches('/')))
    }
}

/// The provider that `written` names, in any letter case.
pub fn find(written: &str) -> Result<&'static str, String> {
    let names = PRESETS.iter().map(|(name, _)| *name).chain(["custom"]);
    names.clone().find(|name| name.eq_ignore_ascii_case(written.trim())).ok_or_else(|| {
        let names = names.collect::<Vec<_>>().join(", ");
        format!("there is no provider `{}`; choose one of: {names}", written.escape_debug())
    })
}

/// A preset's families of headers. The first whose signature header is present counts, as in the
/// providers' own SDKs, and the last is the usual one.
pub(crate) fn dialects(provider: &str) -> Result<Vec<Dialect>, String> {
    let usual = PRESETS.iter().find(|(name, _)| *name == provider).map_or("", |(_, text)| text);
    let preferred = match provider {
        "shopify" => Some(include_str!("../../presets/shopify-events.toml").to_owned()),
        "standard-webhooks" => Some(usual.replace("webhook-", "svix-")),
        _ => None,
    };
    let texts = preferred.as_deref().into_iter().chain([usual]);
    texts.map(|text| toml::from_str(text).map_err(|error| error.to_string())).collect()
}

/// Bounds a sender's text, and keeps different texts different.
pub(crate) fn label(text: String) -> String {
    if text.len() <= MAX_LABEL_BYTES {
        return text;
    }
    let digest = hex::encode(&digest::sha256(text.as_bytes())[..16]);
    format!("{}~{digest}", &text[..text.floor_char_boundary(MAX_LABEL_BYTES - digest.len() - 1)])
}
