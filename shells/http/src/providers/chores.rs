//! A server's own use of the providers' APIs.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use hookledger_engine::operate::Operator;
use hookledger_engine::reconcile::{Settler, Turn};

use super::Apis;
use crate::Result;
use crate::node::Node;

/// How often a node looks whether anything is due.
const PERIOD: Duration = Duration::from_secs(1);

/// Starts settling and scheduled reconciling, each on a thread of its own.
pub(crate) fn start(node: &Arc<Node>, actor: &str) -> Result<[JoinHandle<()>; 2]> {
    let (mut settler, unsettled) = (Settler::default(), Operator::new(actor, "it was unsettled")?);
    let scheduled = Operator::new(actor, "on schedule")?;
    Ok([
        node.every(PERIOD, "settle", move |node| settle(node, &mut settler, &unsettled))?,
        node.every(PERIOD, "reconcile", move |node| reconcile(node, &scheduled))?,
    ])
}

fn settle(node: &Node, settler: &mut Settler, operator: &Operator) -> Result<()> {
    let objects = settler.next(&node.engine)?;
    if objects.is_empty() {
        return Ok(());
    }
    let Some(turn) = node.engine.take_turn("settle", 0)? else { return Ok(()) };
    let settled = settler.settle(&node.engine, objects, operator, &mut apis(node, &turn)?);
    turn.end(0)?;
    Ok(settled?)
}

fn reconcile(node: &Node, operator: &Operator) -> Result<()> {
    for source in node.engine.config().sources.values() {
        let Some(schedule) = source.reconcile else { continue };
        let task = format!("reconcile {}", source.name);
        let Some(turn) = node.engine.take_turn(&task, schedule.every_ms)? else { continue };
        let ran = node.engine.reconcile_as_scheduled(source, operator, &mut apis(node, &turn)?);
        // A run that a stop cut short is due again at once, on whichever node is left.
        turn.end(if node.chores.is_stopped() { 0 } else { schedule.every_ms })?;
        if let Some(run) = ran? {
            let (source, repairs, open) = (&*run.source, run.counts.repairs, run.counts.open);
            tracing::info!(recovery = run.id, source, repairs, open, "reconciled");
        }
        if node.chores.is_stopped() {
            break;
        }
    }
    Ok(())
}

/// Clients that keep the turn while they work, and give up when the server stops.
fn apis<'a>(node: &'a Node, turn: &'a Turn<'_>) -> Result<Apis<'a>> {
    Apis::new(move |time| {
        if let Err(error) = turn.renew() {
            tracing::warn!(%error, "cannot renew a lease");
        }
        node.chores.rest(time)
    })
}
