-- Lifetime totals, which pruning leaves alone.
CREATE TABLE tallies (
    family TEXT NOT NULL,
    source TEXT NOT NULL,
    tenant TEXT NOT NULL,
    topic TEXT NOT NULL,
    name TEXT NOT NULL,
    count BIGINT NOT NULL,
    first_ms BIGINT NOT NULL,
    last_ms BIGINT NOT NULL,
    PRIMARY KEY (family, source, tenant, topic, name)
) WITHOUT ROWID;

-- Verdicts and refusals by the minute of their receipt.
CREATE TABLE traffic (
    minute BIGINT NOT NULL,
    source TEXT NOT NULL,
    name TEXT NOT NULL,
    count BIGINT NOT NULL,
    PRIMARY KEY (minute, source, name)
) WITHOUT ROWID;

CREATE TABLE rejections (
    id BIGINT PRIMARY KEY,
    source TEXT NOT NULL,
    tenant TEXT NOT NULL,
    reason TEXT NOT NULL,
    cause TEXT NOT NULL,
    received_ms BIGINT NOT NULL,
    kept_bytes BIGINT NOT NULL,
    readmitted_as BIGINT
);
CREATE INDEX rejections_by_source ON rejections (source, id);
-- postgres: CREATE SEQUENCE rejections_ids;

-- A body is kept only if it arrived whole.
CREATE TABLE rejected_requests (
    id BIGINT PRIMARY KEY,
    headers BYTEA NOT NULL,
    body BYTEA
);

CREATE TABLE audit (
    id BIGINT PRIMARY KEY,
    at_ms BIGINT NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    subject TEXT NOT NULL,
    reason TEXT NOT NULL,
    detail TEXT NOT NULL
);
-- postgres: CREATE SEQUENCE audit_ids;

-- A pause takes the id of the audit entry that began it.
CREATE TABLE pauses (
    id BIGINT PRIMARY KEY,
    source TEXT,
    tenant TEXT,
    topic TEXT,
    route TEXT,
    key_name TEXT,
    since_ms BIGINT NOT NULL,
    actor TEXT NOT NULL,
    reason TEXT NOT NULL
);

-- Small named values that outlive a process.
CREATE TABLE notes (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
