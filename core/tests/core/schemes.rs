//! Every provider's scheme. The fuzz targets use this list too.

use hookledger_core::Scheme;

pub const SCHEMES: [Scheme<'static>; 9] = [
    Scheme::STRIPE,
    Scheme::STANDARD_WEBHOOKS,
    Scheme::PADDLE,
    Scheme::SLACK,
    Scheme::GITHUB,
    Scheme::SHOPIFY,
    Scheme::WOOCOMMERCE,
    Scheme::SQUARE,
    Scheme::HEX_BODY,
];
