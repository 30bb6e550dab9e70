//! A source's named keys, and which of them a tenant's deliveries are tried against.

use std::collections::HashMap;
use std::path::PathBuf;

use hookledger_core::{Key, KeyForm, KeyRing};
use serde::Deserialize;

use super::values::Moment;
use super::{Secret, SecretRef, Source, secret};
use crate::{Error, Result};

/// The most keys that one delivery is tried against: its tenant's and its source's together.
pub(crate) const MAX_KEYS: usize = 8;

/// One entry of `secrets`.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Form")]
pub struct NamedKey {
    pub name: String,
    pub secret: SecretRef,
    pub expires_s: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "{ name = \"...\", env = \"NAME\" }, or `file` for `env`")]
struct Form {
    name: Option<String>,
    env: Option<String>,
    file: Option<PathBuf>,
    command: Option<Vec<String>>,
    expires: Option<Moment>,
}

impl TryFrom<Form> for NamedKey {
    type Error = &'static str;

    fn try_from(Form { name, env, file, command, expires }: Form) -> Result<Self, Self::Error> {
        Ok(Self {
            name: name.unwrap_or("default".into()),
            secret: secret::Form { env, file, command }.try_into()?,
            expires_s: expires.map(|moment| moment.0),
        })
    }
}

/// The keys for one tenant: its own, then the source's.
#[derive(Clone, Default)]
pub struct Ring {
    pub(crate) keys: KeyRing<MAX_KEYS>,
    /// For each key, its name and whether it is the tenant's own.
    pub(crate) names: Vec<(String, bool)>,
}

impl Ring {
    /// The key that signs for a delivery: the one that verified it or, once that is gone, the
    /// first of the same scope. One that no key verified takes the first of any scope.
    pub(crate) fn signer(&self, verified_by: Option<(&str, bool)>, now_s: u64) -> Option<&Key> {
        let in_scope = self.keys.keys().iter().zip(&self.names).filter(|(key, (_, is_tenants))| {
            key.is_valid_at(now_s) && verified_by.is_none_or(|(_, scope)| scope == *is_tenants)
        });
        let same =
            in_scope.clone().find(|(_, (name, _))| Some(&**name) == verified_by.map(|by| by.0));
        same.or(in_scope.clone().next()).map(|(key, _)| key)
    }

    /// The keys that have not expired at `now_s`.
    pub(crate) fn valid_at(&self, now_s: u64) -> Self {
        let mut valid = Self::default();
        for (key, (name, is_tenants)) in self.keys.keys().iter().zip(&self.names) {
            if key.is_valid_at(now_s) {
                valid.push(key.clone(), name, *is_tenants);
            }
        }
        valid
    }

    pub(crate) fn push(&mut self, key: Key, name: &str, is_tenants: bool) {
        // The configuration has been held to the ring's size.
        if self.keys.push(key).is_ok() {
            self.names.push((name.to_owned(), is_tenants));
        }
    }
}

#[derive(Default)]
pub(super) struct Rings {
    shared: Ring,
    by_tenant: HashMap<String, Ring>,
}

impl Source {
    /// The keys for a tenant. The first call reads all of the source's secrets.
    pub fn ring(&self, tenant: &str) -> Result<&Ring> {
        let rings = match self.rings.get() {
            Some(rings) => rings,
            None => self.read_rings().map(|rings| self.rings.get_or_init(|| rings))?,
        };
        Ok(rings.by_tenant.get(tenant).unwrap_or(&rings.shared))
    }

    /// The source's own secrets, and those of each tenant.
    pub fn all_secrets(&self) -> impl Iterator<Item = &NamedKey> {
        self.secrets.iter().chain(self.tenants.values().flat_map(|tenant| &tenant.secrets))
    }

    pub(super) fn load_keys(&self) -> Result<()> {
        self.ring("").map(drop)
    }

    /// Uses `secret` for every tenant, in place of the configured ones.
    pub(crate) fn use_secret(&mut self, name: &str, secret: &Secret) -> Result<()> {
        let mut rings = Rings::default();
        rings.shared.push(self.key_of(secret).map_err(Error::Config)?, name, false);
        self.rings = rings.into();
        Ok(())
    }

    fn read_rings(&self) -> Result<Rings> {
        let mut rings = Rings::default();
        for named in &self.secrets {
            rings.shared.push(self.read_key(named, None)?, &named.name, false);
        }
        for (name, tenant) in self.tenants.iter().filter(|(_, tenant)| !tenant.secrets.is_empty()) {
            let ring = rings.by_tenant.entry(name.clone()).or_default();
            for named in &tenant.secrets {
                ring.push(self.read_key(named, Some(name))?, &named.name, true);
            }
            for (key, (name, _)) in rings.shared.keys.keys().iter().zip(&rings.shared.names) {
                ring.push(key.clone(), name, false);
            }
        }
        Ok(rings)
    }

    fn read_key(&self, named: &NamedKey, tenant: Option<&str>) -> Result<Key> {
        let secret = named.secret.read(&self.folder, tenant.unwrap_or_default());
        let key = secret.and_then(|secret| self.key_of(&secret)).map_err(|cause| {
            let tenant = tenant.map(|tenant| format!(", tenant {tenant}")).unwrap_or_default();
            Error::Config(format!("source {}{tenant}, secret {}: {cause}", self.name, named.name))
        })?;
        Ok(named.expires_s.map_or(key.clone(), |expires_s| key.expiring_at(expires_s)))
    }

    fn key_of(&self, secret: &Secret) -> Result<Key, String> {
        if let Some(problem) = wrong_shape(self.provider, secret.expose()) {
            return Err(problem.into());
        }
        prepare(self.dialect().scheme.key_form(), secret)
    }
}

pub(super) fn prepare(form: KeyForm, secret: &Secret) -> Result<Key, String> {
    let next = "copy it again from where it was issued";
    form.key(secret.expose().as_bytes()).map_err(|error| format!("{error}; {next}"))
}

/// What is wrong with a secret that the provider cannot have issued.
fn wrong_shape(provider: &str, secret: &str) -> Option<&'static str> {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| secret.starts_with(prefix));
    let is_quoted =
        ['"', '\''].iter().any(|quote| secret.starts_with(*quote) && secret.ends_with(*quote));
    Some(match provider {
        // Users choose these secrets, so any text may be right.
        "generic" | "custom" | "github" | "woocommerce" | "razorpay" | "lemonsqueezy" => {
            return None;
        }
        _ if secret.contains('\n') => "it has several lines; give each secret an entry of its own",
        _ if is_quoted => "it is in quotes; remove them",
        _ if starts(&["v1,", "v1="]) => {
            "it starts with a signature's prefix (v1); remove that prefix"
        }
        _ if !starts(&["whsec_"]) && secret.contains("whsec_") => {
            "it has extra text before its whsec_ prefix; remove that text"
        }
        _ if is_assignment(secret) => {
            "it has a variable's name before it; keep only what follows the ="
        }
        "stripe" if starts(&["sk_", "rk_", "pk_"]) => {
            "it is an API key; use the endpoint's signing secret, which starts with whsec_"
        }
        "shopify" if starts(&["shpat_", "shpca_", "shpua_"]) => {
            "it is an access token; use the app's client secret"
        }
        "slack" if starts(&["xox", "xapp-"]) => "it is a token; use the app's signing secret",
        "standard-webhooks" if starts(&["whpk_", "whsk_"]) => {
            "it is an asymmetric key; use a symmetric secret, which starts with whsec_"
        }
        _ => return None,
    })
}

/// Whether it is a line of an environment file. Base64 has `=` only at its end.
fn is_assignment(secret: &str) -> bool {
    let line = secret.trim_start_matches("export ").trim_end_matches('=');
    line.split_once('=')
        .is_some_and(|(name, _)| name.bytes().all(|it| it.is_ascii_uppercase() || it == b'_'))
}
