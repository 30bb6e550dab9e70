//! `[sources.NAME]`: one endpoint and its provider.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Deserialize;
use toml::Spanned;

use super::keys::Rings;
use super::values::{any_case, one_or_many};
use super::{
    Duration, MAX_KEYS, Mistake, NamedKey, Pattern, Schedule, SecretRef, Subscription, Url,
};
use crate::provider::{self, Dialect, Fields, Mapping, SchemeForm};

pub struct Source {
    pub name: String,
    pub provider: &'static str,
    /// The address that providers post to. Square signs it.
    pub url: String,
    pub has_public_url: bool,
    pub tolerance_s: u64,
    pub livemode: Option<bool>,
    pub ignore_topics: Vec<Pattern>,
    pub only_listed_tenants: bool,
    pub secrets: Vec<NamedKey>,
    pub tenants: BTreeMap<String, Tenant>,
    pub api: Option<Api>,
    pub owner: Option<String>,
    pub subscriptions: Vec<Subscription>,
    pub reconcile: Option<Schedule>,
    /// Changes whenever anything that decides a verdict here does.
    pub rules_version: String,
    /// The families of headers that the provider uses, the preferred one first. Never empty.
    pub(crate) dialects: Vec<Dialect>,
    /// The user's own mappings, which come before the preset's.
    pub(crate) objects: Vec<Mapping>,
    pub(super) folder: PathBuf,
    pub(super) rings: OnceLock<Rings>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tenant {
    #[serde(default)]
    pub secrets: Vec<NamedKey>,
    pub api: Option<Api>,
}

/// How to reach the provider's API.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Api {
    pub token: Option<SecretRef>,
    pub url: Option<Url>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Form {
    provider: Spanned<String>,
    #[serde(default)]
    secrets: Vec<NamedKey>,
    url: Option<Spanned<String>>,
    tolerance: Option<Duration>,
    livemode: Option<Spanned<bool>>,
    #[serde(default, deserialize_with = "one_or_many")]
    ignore_topics: Vec<Pattern>,
    #[serde(default, deserialize_with = "any_case")]
    unknown_tenants: UnknownTenants,
    #[serde(default)]
    tenants: BTreeMap<Spanned<String>, Tenant>,
    #[serde(default)]
    objects: Vec<Spanned<Mapping>>,
    api: Option<Api>,
    owner: Option<String>,
    #[serde(default)]
    subscriptions: Vec<Subscription>,
    reconcile: Option<Spanned<Schedule>>,
    #[serde(default)]
    pub(super) alerts: super::alerts::Form,
    scheme: Option<Spanned<SchemeForm>>,
    fields: Option<Spanned<Fields>>,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum UnknownTenants {
    #[default]
    Accept,
    Quarantine,
}

impl Source {
    /// The provider's usual family of headers.
    pub(crate) fn dialect(&self) -> &Dialect {
        &self.dialects[self.dialects.len() - 1]
    }

    /// The family of a request, given which headers it has.
    pub(crate) fn dialect_of(&self, has_header: impl Fn(&str) -> bool) -> &Dialect {
        let signed = self.dialects.iter().find(|dialect| has_header(&dialect.scheme.header));
        signed.unwrap_or(self.dialect())
    }

    /// A tenant's name as the ledger spells it.
    pub fn tenant_name(&self, written: &str) -> String {
        self.dialect().tenant_name(written)
    }

    /// Whether the provider's API can be asked about at least one tenant.
    pub(crate) fn has_api(&self) -> bool {
        let mut apis = self.tenants.values().flat_map(|tenant| &tenant.api).chain(&self.api);
        matches!(self.provider, "shopify" | "stripe") && apis.any(|api| api.token.is_some())
    }

    pub(super) fn new(
        name: &Spanned<String>,
        form: Form,
        folder: &Path,
        local_url: String,
        rules_version: String,
    ) -> Result<Self, Mistake> {
        let (provider, dialects) = dialects(&form.provider, form.scheme, form.fields)?;
        if let (Some(livemode), false) = (&form.livemode, provider == "stripe") {
            return Err(Mistake::at(livemode, "only the provider `stripe` has `livemode`"));
        }
        if let Some(url) = &form.url {
            Url::try_from(url.get_ref().clone()).map_err(|cause| Mistake::at(url, cause))?;
        }
        for mapping in &form.objects {
            mapping.get_ref().check().map_err(|cause| Mistake::at(mapping, cause))?;
        }
        let mut source = Self {
            name: name.get_ref().clone(),
            provider,
            has_public_url: form.url.is_some(),
            url: form.url.map_or(local_url, Spanned::into_inner),
            tolerance_s: form.tolerance.map_or(300, |tolerance| tolerance.ms.unsigned_abs() / 1000),
            livemode: form.livemode.map(Spanned::into_inner),
            ignore_topics: form.ignore_topics,
            only_listed_tenants: form.unknown_tenants == UnknownTenants::Quarantine,
            secrets: form.secrets,
            tenants: BTreeMap::new(),
            api: form.api,
            owner: form.owner,
            subscriptions: form.subscriptions,
            reconcile: form.reconcile.as_ref().map(|schedule| *schedule.get_ref()),
            rules_version,
            dialects,
            objects: form.objects.into_iter().map(Spanned::into_inner).collect(),
            folder: folder.to_owned(),
            rings: OnceLock::new(),
        };
        check_keys(&source.secrets, 0).map_err(|cause| Mistake::at(name, cause))?;
        for (written, tenant) in form.tenants {
            source
                .add_tenant(written.get_ref(), tenant)
                .map_err(|cause| Mistake::at(&written, cause))?;
        }
        if let (Some(schedule), false) = (&form.reconcile, source.has_api()) {
            let needs = "`reconcile` needs the provider `shopify` or `stripe`, and an `api` token";
            return Err(Mistake::at(schedule, needs));
        }
        if source.secrets.is_empty()
            && source.tenants.values().all(|tenant| tenant.secrets.is_empty())
        {
            let example = "secrets = [{ name = \"live\", env = \"WEBHOOK_SECRET\" }]";
            return Err(Mistake::at(name, format!("this source has no secret; add {example}")));
        }
        Ok(source)
    }

    fn add_tenant(&mut self, written: &str, tenant: Tenant) -> Result<(), String> {
        if !tenant.secrets.is_empty() && !self.dialect().has_tenant_header() {
            return Err("no header of this provider names the tenant, so a tenant cannot have \
                        secrets of its own; give it a source of its own"
                .into());
        }
        check_keys(&tenant.secrets, self.secrets.len())?;
        match self.tenants.insert(self.tenant_name(written), tenant) {
            None => Ok(()),
            Some(_) => Err("this tenant is listed twice, in different spellings".into()),
        }
    }
}

fn dialects(
    provider: &Spanned<String>,
    scheme: Option<Spanned<SchemeForm>>,
    fields: Option<Spanned<Fields>>,
) -> Result<(&'static str, Vec<Dialect>), Mistake> {
    let name = provider::find(provider.get_ref()).map_err(|cause| Mistake::at(provider, cause))?;
    match (name, scheme, fields) {
        ("custom", Some(form), fields) => {
            let scheme = form
                .get_ref()
                .clone()
                .try_into()
                .map_err(|cause: String| Mistake::at(&form, cause))?;
            Ok((name, vec![Dialect::custom(scheme, fields.map(Spanned::into_inner))]))
        }
        ("custom", None, _) => Err(Mistake::at(
            provider,
            "`custom` needs a [sources.NAME.scheme] with at least a `header`",
        )),
        (_, None, None) => {
            Ok((name, provider::dialects(name).map_err(|cause| Mistake::at(provider, cause))?))
        }
        _ => Err(Mistake::at(provider, "only the provider `custom` takes `scheme` and `fields`")),
    }
}

fn check_keys(keys: &[NamedKey], shared: usize) -> Result<(), String> {
    if keys.len() + shared > MAX_KEYS {
        return Err(format!("at most {MAX_KEYS} secrets can apply to one tenant; remove old ones"));
    }
    let mut names = HashSet::new();
    match keys.iter().find(|key| !names.insert(&key.name)) {
        Some(key) => {
            Err(format!("two secrets are named `{}`; give each a `name` of its own", key.name))
        }
        None => Ok(()),
    }
}
