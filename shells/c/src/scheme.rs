//! The providers' schemes, each its own symbol so that the linker drops the unused ones.

use hookledger_core::Scheme;

/// A signature scheme. Pass the address of one of the constants.
pub struct HookledgerScheme(pub(crate) Scheme<'static>);

/// `t=<time>,v1=<hex>`: Stripe, and the `generic` provider.
#[unsafe(no_mangle)]
pub static HOOKLEDGER_STRIPE: HookledgerScheme = HookledgerScheme(Scheme::STRIPE);

/// Standard Webhooks and Svix. Needs the `id` and `time` headers.
#[unsafe(no_mangle)]
pub static HOOKLEDGER_STANDARD_WEBHOOKS: HookledgerScheme =
    HookledgerScheme(Scheme::STANDARD_WEBHOOKS);

/// Paddle.
#[unsafe(no_mangle)]
pub static HOOKLEDGER_PADDLE: HookledgerScheme = HookledgerScheme(Scheme::PADDLE);

/// Slack. Needs the `time` header.
#[unsafe(no_mangle)]
pub static HOOKLEDGER_SLACK: HookledgerScheme = HookledgerScheme(Scheme::SLACK);

/// GitHub. No time is signed.
#[unsafe(no_mangle)]
pub static HOOKLEDGER_GITHUB: HookledgerScheme = HookledgerScheme(Scheme::GITHUB);

/// Shopify. No time is signed.
#[unsafe(no_mangle)]
pub static HOOKLEDGER_SHOPIFY: HookledgerScheme = HookledgerScheme(Scheme::SHOPIFY);

/// WooCommerce. No time is signed.
#[unsafe(no_mangle)]
pub static HOOKLEDGER_WOOCOMMERCE: HookledgerScheme = HookledgerScheme(Scheme::WOOCOMMERCE);

/// Square. Needs the `url`. No time is signed.
#[unsafe(no_mangle)]
pub static HOOKLEDGER_SQUARE: HookledgerScheme = HookledgerScheme(Scheme::SQUARE);

/// A bare hex signature: Razorpay and Lemon Squeezy. No time is signed.
#[unsafe(no_mangle)]
pub static HOOKLEDGER_HEX_BODY: HookledgerScheme = HookledgerScheme(Scheme::HEX_BODY);
