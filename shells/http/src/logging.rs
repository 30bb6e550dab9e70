//! Structured logs on stderr: text on a terminal, and otherwise one JSON object a line.

use std::io::{BufWriter, IsTerminal, stderr};

use tracing::Level;
use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};

/// A reader that falls this many lines behind loses lines, rather than holding up senders.
const WAITING_LINES: usize = 16_384;

/// Starts logging. Dropping the guard writes what is left.
pub fn start(level: Level) -> WorkerGuard {
    let builder = NonBlockingBuilder::default().buffered_lines_limit(WAITING_LINES);
    let (writer, guard) = builder.finish(BufWriter::new(stderr()));
    let logs =
        tracing_subscriber::fmt().with_max_level(level).with_target(false).with_writer(writer);
    if stderr().is_terminal() {
        logs.init();
    } else {
        logs.json().flatten_event(true).init();
    }
    guard
}
