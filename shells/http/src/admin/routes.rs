//! Which function answers which request. All of them run on a thread that may block.

use http::StatusCode;
use maud::html;

use super::layout;
use super::visit::{Problem, Visit};
use crate::answer::Answer;

pub(super) fn answer(visit: &Visit) -> Answer {
    route(visit).unwrap_or_else(|problem| layout::refusal(&problem))
}

fn route(visit: &Visit) -> Result<Answer, Problem> {
    let path: Vec<_> = visit.uri.path().split('/').filter(|part| !part.is_empty()).collect();
    match (visit.is_post, &path[..]) {
        (false, []) => {
            let sources = visit.engine().config().sources.len();
            Ok(layout::lone_page(StatusCode::OK, "Overview", html! { (sources) " sources" }))
        }
        _ => Err(Problem::new(StatusCode::NOT_FOUND, "There is no such page.")),
    }
}
