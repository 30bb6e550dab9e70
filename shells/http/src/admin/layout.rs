//! What surrounds every page.

use http::StatusCode;
use http::header::LOCATION;
use maud::{DOCTYPE, Markup, html};

use super::visit::Problem;
use crate::answer::{Answer, answer};

/// The files that pages refer to. They hold no data, so they need no token.
pub(super) fn asset(path: &str) -> Option<Answer> {
    let (content_type, content) = match path {
        "/console.css" => ("text/css; charset=utf-8", include_str!("console.css")),
        _ => return None,
    };
    Some(answer(StatusCode::OK, content_type, content))
}

/// A page without navigation, for whoever has not been let in.
pub(super) fn lone_page(status: StatusCode, title: &str, content: Markup) -> Answer {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head { meta charset="utf-8"; title { (title) } link rel="stylesheet" href="/console.css"; }
            body { main { h1 { (title) } (content) } }
        }
    };
    answer(status, "text/html; charset=utf-8", page.into_string())
}

pub(super) fn refusal(Problem { status, message }: &Problem) -> Answer {
    lone_page(*status, status.canonical_reason().unwrap_or_default(), html! { p { (message) } })
}

pub(super) fn redirect(to: &str) -> Answer {
    let mut answer = answer(StatusCode::SEE_OTHER, "text/plain", "");
    answer.headers_mut().extend(to.parse().map(|to| (LOCATION, to)));
    answer
}
