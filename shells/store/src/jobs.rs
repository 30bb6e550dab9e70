//! Jobs and their attempts. Whoever changes a job holds its lane's lock.

use hookledger_core::{Job, JobState};

use crate::filter::Conditions;
use crate::{Filter, Result, Tx};

record!(impl Job { state: JobState, due_ms: Option<i64>, leased: bool, fence: i64, attempts: u32 });

record! {
    pub struct JobRow {
        pub id: i64,
        pub delivery: i64,
        pub route: String,
        pub lane: i64,
        /// On a `newest` route, the object whose state this job carries.
        pub mirrored: Option<i64>,
        pub is_replay: bool,
        pub created_ms: i64,
        pub life: Job,
        /// The pause that holds it, or 0.
        pub held_by: i64,
        /// When it was last claimed, settled or closed.
        pub changed_ms: i64,
        /// Why it is dead.
        pub class: Option<String>,
        pub last_error: Option<String>,
    }
}

record! {
    pub struct Attempt {
        pub id: i64,
        pub job: i64,
        pub number: i64,
        pub started_ms: i64,
        pub ended_ms: i64,
        /// `HTTP 200`, or why there was no answer.
        pub outcome: String,
        /// The start of the app's answer.
        pub response: Option<String>,
        pub next_due_ms: Option<i64>,
    }
}

impl Tx<'_> {
    pub fn reserve_job_ids(&mut self, count: usize) -> Result<Vec<i64>> {
        self.reserve_ids("jobs", count)
    }

    /// Writes new jobs, or what can change in existing ones.
    pub fn put_jobs<'a>(&mut self, jobs: impl IntoIterator<Item = &'a JobRow>) -> Result<()> {
        let columns = "mirrored, state, due_ms, leased, fence, attempts, held_by, changed_ms, class, last_error";
        self.put("jobs", jobs, "id", columns)
    }

    pub fn jobs_by_id(&mut self, ids: &[i64]) -> Result<Vec<JobRow>> {
        self.select_any("jobs WHERE id = ANY(?1) ORDER BY id", ids)
    }

    pub fn jobs_of_deliveries(&mut self, deliveries: &[i64]) -> Result<Vec<JobRow>> {
        self.select_any("jobs WHERE delivery = ANY(?1) ORDER BY id + 0", deliveries)
    }

    /// The pending jobs of `newest` routes that carry one of `objects`.
    pub fn jobs_mirroring(&mut self, objects: &[i64]) -> Result<Vec<JobRow>> {
        self.select_any("jobs WHERE mirrored = ANY(?1) AND due_ms IS NOT NULL", objects)
    }

    /// The first of a lane's pending jobs that are, or are not, under a lease, by due time.
    pub fn lane_jobs(&mut self, lane: i64, leased: bool, limit: u32) -> Result<Vec<JobRow>> {
        self.select(
            "jobs WHERE lane = ?1 AND leased = ?2 AND due_ms IS NOT NULL AND held_by = 0
             ORDER BY due_ms, id LIMIT ?3",
            &[&lane, &leased, &limit],
        )
    }

    /// The last of a lane's waiting jobs to have become due, the latest first.
    pub fn last_due_jobs(&mut self, lane: i64, now_ms: i64, limit: u32) -> Result<Vec<JobRow>> {
        self.select(
            "jobs WHERE lane = ?1 AND leased = 0 AND due_ms <= ?2 AND held_by = 0
             ORDER BY due_ms DESC, id DESC LIMIT ?3",
            &[&lane, &now_ms, &limit],
        )
    }

    /// Dead jobs. `ids`, `after` and `before` are the jobs'; the rest is asked of their deliveries.
    pub fn dead_jobs(&mut self, filter: &Filter) -> Result<Vec<JobRow>> {
        let conditions = Conditions::on_ids(filter)
            .literal(Some("state = 'dead'"))
            .text("route = ?", filter.route.as_deref())
            .exists("deliveries WHERE deliveries.id = jobs.delivery", |inner| {
                inner.arrival(filter).verdict(filter)
            });
        self.list("jobs", conditions, filter)
    }

    /// Records attempts, and gives them their ids.
    pub fn add_attempts(&mut self, attempts: &mut [Attempt]) -> Result<()> {
        let ids = self.reserve_ids("attempts", attempts.len())?;
        attempts.iter_mut().zip(ids).for_each(|(attempt, id)| attempt.id = id);
        self.insert("attempts", &*attempts, "")
    }

    pub fn attempts_of_jobs(&mut self, jobs: &[i64]) -> Result<Vec<Attempt>> {
        self.select_any("attempts WHERE job = ANY(?1) ORDER BY job, number", jobs)
    }

    /// Attempts by the filter's ids, order and limit.
    pub fn attempts(&mut self, filter: &Filter) -> Result<Vec<Attempt>> {
        self.list("attempts", Conditions::on_ids(filter), filter)
    }
}
