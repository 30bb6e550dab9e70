//! The expected subscriptions, beside those that Shopify's API lists.

use hookledger_store::Filter;
use serde_json::Value;

use super::history::History;
use super::shopify::identify;
use super::survey::advance;
use super::{Access, Answer, Providers, Shop};
use crate::config::{Config, MadeIn, Pattern, Source};
use crate::view::SubscriptionLine;
use crate::{Engine, Result};

/// These are only ever declared in an app's configuration.
const COMPLIANCE_TOPICS: [&str; 3] = ["customers/data_request", "customers/redact", "shop/redact"];

impl Engine {
    /// Like [`subscriptions`](Self::subscriptions), with what each shop's API adds.
    pub fn subscriptions_as_listed(
        &self,
        scope: &Filter,
        apis: &mut dyn Providers,
    ) -> Result<Vec<SubscriptionLine>> {
        let config = self.config();
        let mut lines = self.subscriptions(&Filter { topic: None, ..scope.clone() })?;
        let asked = config.sources.values().filter(|source| {
            let is_wanted = scope.source.as_ref().is_none_or(|wanted| *wanted == source.name);
            is_wanted && source.provider == "shopify" && source.has_api()
        });
        let mut failures = Vec::new();
        for source in asked {
            let history =
                self.store.read(|tx| History::read(tx, source, scope.tenant.as_deref()))?;
            for tenant in &history.tenants {
                match ask(&config, source, tenant, apis) {
                    Ok((shop, listed)) => merge(&mut lines, source, tenant, &shop, &listed),
                    Err(error) => failures.push(SubscriptionLine {
                        problems: vec![format!(
                            "not checked: {}; {}",
                            error.problem, error.next_step
                        )],
                        ..blank(source, tenant, "*")
                    }),
                }
            }
        }
        let wanted = scope.topic.clone().map(Pattern::from);
        lines.retain(|line| wanted.as_ref().is_none_or(|wanted| wanted.matches(&line.topic)));
        Ok([lines, failures].concat())
    }
}

impl Shop {
    /// Whether the token is known to have a scope. Writing includes reading.
    pub(super) fn may(&self, scope: &str) -> bool {
        let writing = scope.replacen("read_", "write_", 1);
        self.scopes.iter().flatten().any(|held| *held == scope || *held == writing)
    }
}

fn ask(
    config: &Config,
    source: &Source,
    tenant: &str,
    apis: &mut dyn Providers,
) -> Answer<(Shop, Vec<Value>)> {
    let mut access = Access::to(config, source, tenant)?;
    let shop = identify(apis, &mut access)?;
    let (mut listed, mut after) = (Vec::new(), None);
    loop {
        let page = apis.subscriptions(&mut access, after.as_deref())?;
        listed.extend(page.items);
        if !advance(&mut after, page.next)? {
            return Ok((shop, listed));
        }
    }
}

fn merge(
    lines: &mut Vec<SubscriptionLine>,
    source: &Source,
    tenant: &str,
    shop: &Shop,
    listed: &[Value],
) {
    let mut unclaimed: Vec<_> = listed.iter().collect();
    let ours = |line: &&mut SubscriptionLine| {
        line.source == source.name && line.tenant.as_ref().is_none_or(|it| it == tenant)
    };
    for line in lines.iter_mut().filter(ours) {
        // The API's name for a topic follows from the topic, but not the other way round.
        let name = Pattern::from(line.topic.to_uppercase().replace(['/', '.'], "_"));
        let is_it = |it: &&Value| name.matches(it["topic"].as_str().unwrap_or_default());
        unclaimed.retain(|it| !is_it(it));
        let found: Vec<_> = listed.iter().filter(is_it).collect();
        let should_be_listed =
            line.origin == MadeIn::Api && !COMPLIANCE_TOPICS.contains(&&*line.topic);
        if should_be_listed || !found.is_empty() {
            line.listed = Some(line.listed != Some(false) && !found.is_empty());
        }
        let mut problems = differences(line, &found);
        problems.extend(
            (should_be_listed && found.is_empty()).then(|| "missing from the API's list".into()),
        );
        let lacking = line.permissions.iter().filter(|it| shop.scopes.is_some() && !shop.may(it));
        problems.extend(lacking.map(|scope| format!("the token lacks {scope}")));
        line.problems.extend(problems.into_iter().map(|problem| format!("{tenant}: {problem}")));
    }
    for found in unclaimed {
        let unexpected = !source.subscriptions.is_empty();
        lines.push(SubscriptionLine {
            unexpected,
            listed: Some(true),
            problems: Vec::from_iter(unexpected.then(|| "listed, but not registered".into())),
            api_version: version(found).map(str::to_owned),
            address: address(found).map(str::to_owned),
            origin: MadeIn::Api,
            ..blank(source, tenant, found["topic"].as_str().unwrap_or_default())
        });
    }
}

/// How the listed subscriptions of a topic differ from the registered one.
fn differences(line: &SubscriptionLine, found: &[&Value]) -> Vec<String> {
    let wanted = line.address.as_deref().map(|it| it.trim_end_matches('/'));
    let (here, elsewhere): (Vec<&Value>, Vec<&Value>) =
        found.iter().partition(|it| wanted.is_none() || address(it) == wanted);
    let mut problems = Vec::new();
    if matches!(line.origin, MadeIn::App | MadeIn::Dashboard) {
        let twice = "also subscribed through the API, which doubles deliveries";
        return Vec::from_iter((!here.is_empty()).then(|| twice.into()));
    }
    if here.is_empty() {
        let addresses = elsewhere.iter().filter_map(|it| address(it));
        problems.extend(addresses.map(|address| format!("is sent to {address}")));
    }
    for found in here {
        if let (Some(listed), Some(wanted)) = (version(found), &line.api_version)
            && listed != wanted
        {
            problems.push(format!("listed in API version {listed}, not {wanted}"));
        }
        if found["format"] == "XML" {
            problems.push("is sent as XML, which is not read".into());
        }
    }
    problems
}

/// Without its query, which may hold a token.
fn address(listed: &Value) -> Option<&str> {
    Some(listed["uri"].as_str()?.split('?').next()?.trim_end_matches('/'))
}

fn version(listed: &Value) -> Option<&str> {
    listed["apiVersion"]["handle"].as_str()
}

fn blank(source: &Source, tenant: &str, topic: &str) -> SubscriptionLine {
    SubscriptionLine {
        source: source.name.clone(),
        tenant: Some(tenant.to_owned()),
        topic: topic.to_owned(),
        owner: source.owner.clone(),
        ..SubscriptionLine::default()
    }
}
