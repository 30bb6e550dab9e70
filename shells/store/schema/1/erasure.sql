-- Deliveries that ask for an erasure. One is open until `erasure` names its receipt, and its row
-- goes once its own body has been erased too.
CREATE TABLE erasure_requests (
    id BIGINT PRIMARY KEY,
    source TEXT NOT NULL,
    tenant TEXT NOT NULL,
    topic TEXT NOT NULL,
    received_ms BIGINT NOT NULL,
    erasure BIGINT
);
CREATE INDEX erasure_requests_met ON erasure_requests (id) WHERE erasure IS NOT NULL;

-- Receipts. One takes the id of the audit entry that began it.
CREATE TABLE erasures (
    id BIGINT PRIMARY KEY,
    source TEXT NOT NULL,
    tenant TEXT NOT NULL,
    whole_tenant BIGINT NOT NULL,
    actor TEXT NOT NULL,
    reason TEXT NOT NULL,
    started_ms BIGINT NOT NULL,
    finished_ms BIGINT,
    result TEXT NOT NULL
);

-- Digests of the tenants, objects and addresses that must not be fetched again.
CREATE TABLE erased (
    key BYTEA PRIMARY KEY
) WITHOUT ROWID;
