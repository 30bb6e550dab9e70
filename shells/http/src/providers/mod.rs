//! Clients for Shopify's and Stripe's APIs. They wait out throttling and read an expired token
//! again; what to ask, and what it means, is the engine's business.

mod chores;
mod shopify;
mod stripe;

use std::time::Duration;

use bytes::Bytes;
use hookledger_engine::PROGRAM;
use hookledger_engine::reconcile::{Access, Answer, ApiError, Page, Providers, Shop, Subject};
use http::header::{RETRY_AFTER, USER_AGENT};
use http::request::Builder;
use serde_json::Value;

pub(crate) use chores::start;

use crate::Result;
use crate::client::BlockingClient;

const TIMEOUT: Duration = Duration::from_secs(30);
/// A page of 100 large Stripe events takes a few megabytes.
const MAX_ANSWER_BYTES: usize = 64 << 20;
/// How often one request may fail, and how often it may be throttled.
const MAX_FAILURES: u32 = 5;
const MAX_THROTTLES: u32 = 20;
const FIRST_WAIT: Duration = Duration::from_millis(200);
const LONGEST_WAIT: Duration = Duration::from_secs(30);
const MAX_MESSAGE_CHARS: usize = 200;

pub struct Apis<'a> {
    client: BlockingClient,
    rest: Box<dyn FnMut(Duration) -> bool + 'a>,
    /// How many objects Shopify is asked for at once. It shrinks if that costs too much.
    page_size: u64,
}

/// Why an answer cannot be used.
enum Setback {
    /// With how long the provider asks us to wait.
    Throttled(Option<Duration>),
    Passing(String),
    Lasting(ApiError),
}

impl<'a> Apis<'a> {
    /// For a command, which has nothing else to do while it waits.
    pub fn sleeping() -> Result<Self> {
        Self::new(|time| {
            std::thread::sleep(time);
            true
        })
    }

    /// `rest` waits, also for no time before each request, and says whether to go on.
    fn new(rest: impl FnMut(Duration) -> bool + 'a) -> Result<Self> {
        let client = BlockingClient::new(None)?;
        Ok(Self { client, rest: Box::new(rest), page_size: shopify::LARGEST_PAGE })
    }

    /// Sends what `build` makes of a token, until `read` takes the answer's status and JSON.
    fn call<T>(
        &mut self,
        access: &mut Access,
        build: impl Fn(&str) -> (Builder, Bytes),
        read: impl Fn(u16, Value) -> Result<T, Setback>,
    ) -> Answer<T> {
        let (mut failures, mut throttles, mut renewals, mut wait) = (0, 0, 0, Duration::ZERO);
        loop {
            self.rest(wait)?;
            let token = access.token()?.clone();
            let (request, body) = build(token.expose());
            let request = request.header(USER_AGENT, format!("hookledger/{PROGRAM}")).body(body);
            let request = request.map_err(|_| {
                ApiError::new("the token or address cannot be sent", "mend the source's `api`")
            })?;
            let setback = match self.client.send(request, TIMEOUT, MAX_ANSWER_BYTES) {
                Err(cause) => Setback::Passing(cause),
                Ok(answer) if answer.status() == 401 => {
                    access.forget_token();
                    renewals += 1;
                    if renewals > 1 {
                        let next = "renew the token, or check that the app is still installed";
                        return Err(ApiError::new("HTTP 401: the token is refused", next));
                    }
                    continue;
                }
                Ok(answer) => match interpret(&answer, &read) {
                    Ok(value) => return Ok(value),
                    Err(setback) => setback,
                },
            };
            // A provider's message may quote the token.
            let safe = |text: &str| -> String {
                text.replace(token.expose(), "[token]").chars().take(MAX_MESSAGE_CHARS).collect()
            };
            let doubled = |times: u32| FIRST_WAIT * (1 << times.min(8));
            renewals = 0;
            wait = match setback {
                Setback::Throttled(asked) if throttles < MAX_THROTTLES => {
                    throttles += 1;
                    asked.unwrap_or(doubled(throttles)).max(FIRST_WAIT / 4 * throttles)
                }
                Setback::Passing(_) if failures + 1 < MAX_FAILURES => {
                    failures += 1;
                    doubled(failures - 1)
                }
                Setback::Throttled(_) => return Err(ApiError::passing("the API stays throttled")),
                Setback::Passing(cause) => return Err(ApiError::passing(safe(&cause))),
                Setback::Lasting(error) => {
                    return Err(ApiError { problem: safe(&error.problem), ..error });
                }
            }
            .min(LONGEST_WAIT);
        }
    }
}

/// Deals with the statuses that mean the same at both providers.
fn interpret<T>(
    answer: &http::Response<Bytes>,
    read: impl Fn(u16, Value) -> Result<T, Setback>,
) -> Result<T, Setback> {
    let asked = answer.headers().get(RETRY_AFTER).and_then(|it| it.to_str().ok()?.parse().ok());
    match (answer.status().as_u16(), serde_json::from_slice(answer.body())) {
        (429, _) => {
            Err(Setback::Throttled(asked.and_then(|s| Duration::try_from_secs_f64(s).ok())))
        }
        (status @ 500.., _) => Err(Setback::Passing(format!("HTTP {status}"))),
        (200, Err(_)) => Err(Setback::Passing("the answer is not whole JSON".into())),
        (status, json) => read(status, json.unwrap_or_default()),
    }
}

fn unexpected() -> ApiError {
    ApiError::new("the answer has an unexpected form", "check `api.url`")
}

impl Providers for Apis<'_> {
    fn shop(&mut self, access: &mut Access) -> Answer<Shop> {
        shopify::shop(self, access)
    }

    fn changed(
        &mut self,
        access: &mut Access,
        subject: Subject,
        search: &str,
        after: Option<&str>,
    ) -> Answer<Page> {
        shopify::changed(self, access, subject, search, after)
    }

    fn current(&mut self, access: &mut Access, ids: &[String]) -> Answer<Vec<Value>> {
        shopify::current(self, access, ids)
    }

    fn subscriptions(&mut self, access: &mut Access, after: Option<&str>) -> Answer<Page> {
        shopify::subscriptions(self, access, after)
    }

    fn events(&mut self, access: &mut Access, query: &str, after: Option<&str>) -> Answer<Page> {
        stripe::events(self, access, query, after)
    }

    fn object(&mut self, access: &mut Access, collection: &str, id: &str) -> Answer<Option<Value>> {
        stripe::object(self, access, collection, id)
    }

    fn rest(&mut self, time: Duration) -> Answer<()> {
        (self.rest)(time).then_some(()).ok_or_else(|| ApiError::passing("the server was stopped"))
    }
}
