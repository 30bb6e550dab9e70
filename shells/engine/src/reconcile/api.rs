//! What reconciling needs of a provider's API, and where a tenant's token may be sent.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;

use crate::config::{Config, Secret, SecretRef, Source};
use crate::provider::DEFAULT_TENANT;

/// The version of Shopify's Admin API that the queries are written for.
pub const SHOPIFY_API_VERSION: &str = "2026-07";

/// The requests. An implementation waits out throttling and renews tokens by itself.
pub trait Providers {
    fn shop(&mut self, access: &mut Access) -> Answer<Shop>;
    /// The objects that match `search`, from the one that changed longest ago.
    fn changed(
        &mut self,
        access: &mut Access,
        subject: Subject,
        search: &str,
        after: Option<&str>,
    ) -> Answer<Page>;
    /// Those of these orders and products, by global id, that Shopify shows.
    fn current(&mut self, access: &mut Access, ids: &[String]) -> Answer<Vec<Value>>;
    fn subscriptions(&mut self, access: &mut Access, after: Option<&str>) -> Answer<Page>;
    /// Stripe's events that match `query`, from the newest.
    fn events(&mut self, access: &mut Access, query: &str, after: Option<&str>) -> Answer<Page>;
    /// A Stripe object, unless Stripe knows none of this id.
    fn object(&mut self, access: &mut Access, collection: &str, id: &str) -> Answer<Option<Value>>;
    /// Fails if the program is stopping.
    fn rest(&mut self, time: Duration) -> Answer<()>;
}

/// What Shopify is asked to list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Orders,
    Products,
}

pub struct Page {
    pub items: Vec<Value>,
    /// Where the next page starts, if there is one.
    pub next: Option<String>,
}

/// Whom a Shopify token belongs to, and what it may do.
#[derive(Default)]
pub struct Shop {
    pub domain: Option<String>,
    pub scopes: Option<Vec<String>>,
}

pub type Answer<T> = Result<T, ApiError>;

/// Why something could not be checked. It never holds a token.
#[derive(Clone, Debug)]
pub struct ApiError {
    pub problem: String,
    pub next_step: &'static str,
    /// The token is good, and only this request is refused, as for lack of a permission.
    pub is_denied: bool,
}

impl ApiError {
    pub fn new(problem: impl Into<String>, next_step: &'static str) -> Self {
        Self { problem: problem.into(), next_step, is_denied: false }
    }

    /// For a failure that may pass.
    pub fn passing(problem: impl Into<String>) -> Self {
        Self::new(problem, "try again later; `reconcile --resume ID` takes up an executed run")
    }
}

/// The way to one tenant's part of an API. One exists only for a name that is safe to use.
pub struct Access {
    /// Without a final slash.
    pub url: String,
    pub tenant: String,
    /// The tenant shares the source's address, so the address does not tell whose data comes.
    pub(super) is_shared: bool,
    folder: PathBuf,
    secret: SecretRef,
    token: Option<Secret>,
}

impl Access {
    pub(super) fn to(config: &Config, source: &Source, tenant: &str) -> Answer<Self> {
        let listed = source.tenants.get(tenant);
        let own = listed.and_then(|listed| listed.api.as_ref());
        let apis = own.into_iter().chain(&source.api);
        let written = apis.clone().find_map(|api| api.url.as_ref()).map(ToString::to_string);
        let url = match (source.provider, &written) {
            // An unsigned header may have named this tenant.
            ("shopify", Some(url)) if listed.is_some() || is_shop_name(tenant) => url.clone(),
            ("shopify", None) if is_shop_name(tenant) => format!("https://{tenant}"),
            ("stripe", _) if is_account_name(tenant) => {
                written.clone().unwrap_or("https://api.stripe.com".into())
            }
            ("stripe", _) => return Err(ApiError::new("this is no Stripe account", FIND_SENDER)),
            _ => return Err(ApiError::new("this is no *.myshopify.com name", FIND_SENDER)),
        };
        let secret = apis.clone().find_map(|api| api.token.clone()).ok_or(ApiError::new(
            "no API token is configured for this tenant",
            "add api = { token = ... } to the source or the tenant",
        ))?;
        Ok(Self {
            url: url.trim_end_matches('/').to_owned(),
            tenant: tenant.to_owned(),
            is_shared: own.is_none() && written.is_some(),
            folder: config.folder.clone(),
            secret,
            token: None,
        })
    }

    /// The token, which is read at its first use and after `forget_token`.
    pub fn token(&mut self) -> Answer<&Secret> {
        let token =
            self.token.take().map_or_else(|| self.secret.read(&self.folder, &self.tenant), Ok);
        let token = token.map_err(|cause| ApiError::new(cause, "mend `api.token`"))?;
        Ok(self.token.insert(token))
    }

    pub fn forget_token(&mut self) {
        self.token = None;
    }

    /// The connected account that Stripe is asked about, unless it is the key's own.
    pub fn account(&self) -> Option<&str> {
        Some(&*self.tenant).filter(|tenant| *tenant != DEFAULT_TENANT)
    }
}

const FIND_SENDER: &str = "see who sent it with `deliveries list --tenant`, then erase the tenant";

fn is_shop_name(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    name.strip_suffix(".myshopify.com").is_some_and(|shop| {
        (1..=63).contains(&shop.len()) && !shop.starts_with('-') && shop.bytes().all(is_plain)
    })
}

fn is_account_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_/".contains(&byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_shop_name_becomes_a_host() {
        let text = "[sources.shop]\nprovider = 'shopify'\nsecrets = [{ file = 's' }]\n\
                    api = { token = { file = 't' } }\ntenants.'listed.example' = {}";
        let config = Config::parse(text, "hookledger.toml".as_ref()).unwrap();
        let url = |name| Access::to(&config, &config.sources["shop"], name).ok().map(|it| it.url);
        assert_eq!(url("a-1.myshopify.com").unwrap(), "https://a-1.myshopify.com");
        for name in [
            "listed.example",
            "myshopify.com",
            ".myshopify.com",
            "amyshopify.com",
            "a.myshopify.com.example",
            "a.myshopify.com/x",
            "a.b.myshopify.com",
            "a.example/.myshopify.com",
            "a.example#.myshopify.com",
            "a@b.myshopify.com",
            "-a.myshopify.com",
            "é.myshopify.com",
        ] {
            assert_eq!(url(name), None, "{name}");
        }
    }
}
