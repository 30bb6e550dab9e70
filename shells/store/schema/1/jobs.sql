-- One tenant's jobs on one route. Whoever changes a job holds its lane's lock.
CREATE TABLE lanes (
    id BIGINT PRIMARY KEY,
    route TEXT NOT NULL,
    source TEXT NOT NULL,
    tenant TEXT NOT NULL,
    due_ms BIGINT,
    strain BIGINT NOT NULL,
    probes BIGINT NOT NULL,
    probe_at_ms BIGINT NOT NULL,
    ramp BIGINT NOT NULL,
    next_send_us BIGINT NOT NULL,
    last_failed BIGINT
);
CREATE INDEX lanes_due ON lanes (due_ms) WHERE due_ms IS NOT NULL;

CREATE TABLE jobs (
    id BIGINT PRIMARY KEY,
    delivery BIGINT NOT NULL,
    route TEXT NOT NULL,
    lane BIGINT NOT NULL,
    mirrored BIGINT,
    is_replay BIGINT NOT NULL,
    created_ms BIGINT NOT NULL,
    state TEXT NOT NULL,
    due_ms BIGINT,
    leased BIGINT NOT NULL,
    fence BIGINT NOT NULL,
    attempts BIGINT NOT NULL,
    held_by BIGINT NOT NULL,
    changed_ms BIGINT NOT NULL,
    class TEXT,
    last_error TEXT
);
CREATE INDEX jobs_due ON jobs (lane, leased, due_ms, id) WHERE due_ms IS NOT NULL AND held_by = 0;
CREATE INDEX jobs_by_delivery ON jobs (delivery);
CREATE INDEX jobs_dead ON jobs (id) WHERE state = 'dead';
CREATE INDEX jobs_held ON jobs (held_by, lane) WHERE held_by > 0;
CREATE INDEX jobs_mirrored ON jobs (mirrored) WHERE mirrored IS NOT NULL AND due_ms IS NOT NULL;
-- postgres: CREATE SEQUENCE jobs_ids;

-- The greatest rank that a `newest` route has been given of each object.
CREATE TABLE given (
    object BIGINT NOT NULL,
    route TEXT NOT NULL,
    rank BYTEA NOT NULL,
    PRIMARY KEY (object, route)
) WITHOUT ROWID;

CREATE TABLE attempts (
    id BIGINT PRIMARY KEY,
    job BIGINT NOT NULL,
    number BIGINT NOT NULL,
    started_ms BIGINT NOT NULL,
    ended_ms BIGINT NOT NULL,
    outcome TEXT NOT NULL,
    response TEXT,
    next_due_ms BIGINT
);
CREATE INDEX attempts_by_job ON attempts (job);
-- postgres: CREATE SEQUENCE attempts_ids;
