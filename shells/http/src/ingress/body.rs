//! Reading bodies within a bound on the memory of all of them together.
//!
//! A body draws on a shared pool as its bytes arrive, so announcing a large one costs nothing.
//! When the pool is dry, a few bodies at a time may finish beyond it, so none waits forever on
//! others that are also half read.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http::HeaderMap;
use http::header::EXPECT;
use http_body_util::BodyExt;
use hyper::body::{Body, Incoming};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, timeout, timeout_at};

/// Bodies up to this size never wait. The limit on connections bounds their total.
const FREE_BYTES: usize = 64 << 10;
const POOL_BYTES: usize = 48 << 20;
const BODIES_BEYOND_POOL: usize = 2;
/// The longest silence within a body, and the longest that a whole one may take.
const SILENCE: Duration = Duration::from_secs(10);
const WHOLE_BODY: Duration = Duration::from_secs(60);
/// How long an unwanted body is read and dropped, so that its sender gets to see our answer.
const LINGER: Duration = Duration::from_secs(5);

pub(super) struct Budget {
    pool: Arc<Semaphore>,
    beyond_pool: Arc<Semaphore>,
}

/// A body's share of the budget, which returns when this is dropped.
#[derive(Default)]
pub(super) struct Memory {
    pooled: Option<OwnedSemaphorePermit>,
    beyond_pool: Option<OwnedSemaphorePermit>,
}

pub(super) enum Unread {
    TooLarge,
    /// Each holds the bytes that did arrive.
    CutShort(usize),
    TooSlow(usize),
    NoRoom,
}

impl Budget {
    pub(super) fn new() -> Self {
        Self {
            pool: Semaphore::new(POOL_BYTES).into(),
            beyond_pool: Semaphore::new(BODIES_BEYOND_POOL).into(),
        }
    }

    pub(super) async fn read(
        &self,
        headers: &HeaderMap,
        mut body: Incoming,
        max_bytes: usize,
    ) -> Result<(Bytes, Memory), Unread> {
        let announced = body.size_hint().lower().try_into().unwrap_or(usize::MAX);
        if announced > max_bytes {
            discard(headers, body);
            return Err(Unread::TooLarge);
        }
        let deadline = Instant::now() + WHOLE_BODY;
        let (mut bytes, mut memory) =
            (Vec::with_capacity(announced.min(FREE_BYTES)), Memory::default());
        while !body.is_end_stream() {
            let chunk = match timeout_at(deadline.min(Instant::now() + SILENCE), body.frame()).await
            {
                Ok(None) => break,
                Ok(Some(Ok(frame))) => frame.into_data().unwrap_or_default(),
                Ok(Some(Err(_))) => return Err(Unread::CutShort(bytes.len())),
                Err(_) => return Err(Unread::TooSlow(bytes.len())),
            };
            if bytes.len() + chunk.len() > max_bytes {
                discard(&HeaderMap::new(), body);
                return Err(Unread::TooLarge);
            }
            if bytes.len() + chunk.len() > FREE_BYTES {
                timeout_at(deadline, self.draw(&mut memory, chunk.len()))
                    .await
                    .map_err(|_| Unread::NoRoom)?;
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok((bytes.into(), memory))
    }

    async fn draw(&self, memory: &mut Memory, bytes: usize) {
        if memory.beyond_pool.is_some() {
            return;
        }
        match (self.pool.clone().try_acquire_many_owned(bytes as u32), &mut memory.pooled) {
            (Ok(more), Some(pooled)) => pooled.merge(more),
            (Ok(first), pooled) => *pooled = Some(first),
            (Err(_), _) => memory.beyond_pool = self.beyond_pool.clone().acquire_owned().await.ok(),
        }
    }
}

/// Closing on a sender who is still writing would reset the connection and lose our answer. One
/// who waits for `100 Continue` is not writing.
pub(super) fn discard(headers: &HeaderMap, mut body: Incoming) {
    if !body.is_end_stream() && !headers.contains_key(EXPECT) {
        tokio::spawn(timeout(LINGER, async move { while let Some(Ok(_)) = body.frame().await {} }));
    }
}
