use crate::{Encoding, KeyForm};

/// An HMAC-SHA256 signature scheme, as data. The constants are the providers' rows.
///
/// ```
/// use hookledger_core::{Part, Scheme};
///
/// // `X-Partner-Signature: mac=<hex>`, over `<time>|<body>`, with the time in its own header.
/// const PARTNER: Scheme = Scheme {
///     signature_prefix: "mac=",
///     signed: &[Part::Time, Part::Byte(b'|')],
///     ..Scheme::HEX_BODY
/// };
/// assert!(PARTNER.signs(Part::Time));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scheme<'a> {
    /// What separates the header's items, if it is a list. Unknown items are skipped.
    pub separator: Option<u8>,
    /// What stands before each signature, such as `v1=`.
    pub signature_prefix: &'a str,
    /// What stands before the time, such as `t=`, if the time is an item of the same header.
    pub time_prefix: Option<&'a str>,
    /// What is signed ahead of the body.
    pub signed: &'a [Part],
    /// How a signature is written.
    pub encoding: Encoding,
    /// How the provider's secret becomes the key.
    pub key_form: KeyForm,
}

/// One piece of what a [`Scheme`] signs ahead of the body.
///
/// ```
/// use hookledger_core::{Part, Scheme};
///
/// assert_eq!(Scheme::STRIPE.signed, [Part::Time, Part::Byte(b'.')]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A literal byte.
    Byte(u8),
    /// The sending time in epoch seconds, exactly as it was written.
    Time,
    /// The message id.
    Id,
    /// The address that was registered with the provider.
    Url,
}

impl Scheme<'_> {
    /// A bare hex signature over the body: Razorpay and Lemon Squeezy.
    pub const HEX_BODY: Scheme<'static> = Scheme {
        separator: None,
        signature_prefix: "",
        time_prefix: None,
        signed: &[],
        encoding: Encoding::HEX,
        key_form: KeyForm::Text,
    };

    /// `t=<time>,v1=<hex>` over `<time>.<body>`: Stripe, and hookledger's `generic` provider.
    pub const STRIPE: Scheme<'static> = Scheme {
        separator: Some(b','),
        signature_prefix: "v1=",
        time_prefix: Some("t="),
        signed: &[Part::Time, Part::Byte(b'.')],
        ..Scheme::HEX_BODY
    };

    /// `sha256=<hex>` over the body.
    pub const GITHUB: Scheme<'static> = Scheme { signature_prefix: "sha256=", ..Scheme::HEX_BODY };

    /// A bare base64 signature over the body.
    pub const SHOPIFY: Scheme<'static> = Scheme { encoding: Encoding::BASE64, ..Scheme::HEX_BODY };

    /// Like [`SHOPIFY`](Self::SHOPIFY), with a secret that is shown HTML-escaped.
    pub const WOOCOMMERCE: Scheme<'static> =
        Scheme { key_form: KeyForm::HtmlEscaped, ..Scheme::SHOPIFY };

    /// A bare base64 signature over `<url><body>`.
    pub const SQUARE: Scheme<'static> = Scheme { signed: &[Part::Url], ..Scheme::SHOPIFY };

    /// `v1,<base64>` over `<id>.<time>.<body>`: Standard Webhooks and Svix.
    pub const STANDARD_WEBHOOKS: Scheme<'static> = Scheme {
        separator: Some(b' '),
        signature_prefix: "v1,",
        time_prefix: None,
        signed: &[Part::Id, Part::Byte(b'.'), Part::Time, Part::Byte(b'.')],
        encoding: Encoding::BASE64,
        key_form: KeyForm::Base64,
    };

    /// `v0=<hex>` over `v0:<time>:<body>`.
    pub const SLACK: Scheme<'static> = Scheme {
        signature_prefix: "v0=",
        signed: &[
            Part::Byte(b'v'),
            Part::Byte(b'0'),
            Part::Byte(b':'),
            Part::Time,
            Part::Byte(b':'),
        ],
        ..Scheme::HEX_BODY
    };

    /// `ts=<time>;h1=<hex>` over `<time>:<body>`.
    pub const PADDLE: Scheme<'static> = Scheme {
        separator: Some(b';'),
        signature_prefix: "h1=",
        time_prefix: Some("ts="),
        signed: &[Part::Time, Part::Byte(b':')],
        ..Scheme::HEX_BODY
    };

    /// Whether the signature covers `part`. Only a signed time is held to a window.
    #[inline]
    pub fn signs(&self, part: Part) -> bool {
        self.signed.contains(&part)
    }

    /// Passes `write` the bytes that are signed ahead of the body.
    #[inline]
    pub(crate) fn write_signed(
        &self,
        time: &[u8],
        id: &[u8],
        url: &[u8],
        mut write: impl FnMut(&[u8]),
    ) {
        for part in self.signed {
            write(match part {
                Part::Byte(byte) => core::slice::from_ref(byte),
                Part::Time => time,
                Part::Id => id,
                Part::Url => url,
            });
        }
    }
}
