-- The exact bytes of each accepted delivery. Rows are appended and deleted, never updated.
CREATE TABLE inbox (
    id BIGINT PRIMARY KEY,
    headers BYTEA NOT NULL,
    body BYTEA NOT NULL
);
-- postgres: CREATE SEQUENCE inbox_ids;

-- Deliveries without a verdict. A lane is one tenant of one source.
CREATE TABLE queue (
    id BIGINT PRIMARY KEY,
    source TEXT NOT NULL,
    tenant TEXT NOT NULL,
    topic TEXT NOT NULL,
    received_ms BIGINT NOT NULL,
    origin TEXT NOT NULL,
    key_name TEXT,
    key_is_tenants BIGINT NOT NULL,
    length BIGINT NOT NULL,
    sha256 BYTEA NOT NULL,
    lane BIGINT NOT NULL,
    held_by BIGINT NOT NULL
);
CREATE INDEX queue_by_lane ON queue (held_by, lane, id);

-- Deliveries with a verdict. No index here is on a random key.
CREATE TABLE deliveries (
    id BIGINT PRIMARY KEY,
    source TEXT NOT NULL,
    tenant TEXT NOT NULL,
    topic TEXT NOT NULL,
    received_ms BIGINT NOT NULL,
    origin TEXT NOT NULL,
    key_name TEXT,
    key_is_tenants BIGINT NOT NULL,
    length BIGINT NOT NULL,
    sha256 BYTEA NOT NULL,
    verdict TEXT NOT NULL,
    class TEXT,
    detail TEXT,
    delivery_id TEXT,
    event_id TEXT,
    event_time TEXT,
    api_version TEXT,
    delivery_key BYTEA,
    event_key BYTEA,
    duplicate_of BIGINT,
    object BIGINT,
    rank BYTEA,
    status TEXT,
    compared_with BIGINT,
    compared_rank BYTEA,
    program TEXT,
    rules TEXT,
    processed_ms BIGINT,
    replayed_ms BIGINT
);
CREATE INDEX deliveries_by_time ON deliveries (received_ms);
CREATE INDEX deliveries_by_object ON deliveries (object) WHERE object IS NOT NULL;
CREATE INDEX deliveries_by_original ON deliveries (duplicate_of) WHERE duplicate_of IS NOT NULL;
CREATE INDEX deliveries_by_verdict ON deliveries (verdict, id) WHERE verdict <> 'new';

-- Delivery keys and event keys, each with the delivery that first brought it.
CREATE TABLE keys (
    key BYTEA PRIMARY KEY,
    delivery BIGINT NOT NULL
) WITHOUT ROWID;

-- `state` is the truth. The columns after it restate it for lists and for users' SQL.
CREATE TABLE objects (
    id BIGINT PRIMARY KEY,
    key BYTEA NOT NULL UNIQUE,
    source TEXT NOT NULL,
    tenant TEXT NOT NULL,
    kind TEXT NOT NULL,
    object_id TEXT NOT NULL,
    state BYTEA NOT NULL,
    leader BIGINT,
    status TEXT,
    version BIGINT,
    version_time TEXT,
    deleted BIGINT NOT NULL,
    unsettled BIGINT NOT NULL,
    updated_ms BIGINT NOT NULL
);
CREATE INDEX objects_unsettled ON objects (id) WHERE unsettled = 1;
CREATE INDEX objects_by_change ON objects
    ((CASE WHEN version_time IS NULL THEN updated_ms ELSE version / 1000000 END));
-- postgres: CREATE SEQUENCE objects_ids;

CREATE VIEW object_state AS
SELECT source, tenant, kind, object_id AS id, version, version_time, status, deleted, unsettled,
       updated_ms
FROM objects;

-- The orders of the source `default`. PostgreSQL's B-trees refuse long ids; its hashes do not.
CREATE TABLE order_state (
    order_id TEXT NOT NULL,
    version BIGINT,
    status TEXT
);
-- sqlite: CREATE UNIQUE INDEX order_state_by_id ON order_state (order_id);
-- postgres: CREATE INDEX order_state_by_id ON order_state USING hash (order_id);

-- The greatest id ever deleted from a table, so that no id is given out twice.
-- sqlite: CREATE TABLE id_floors (name TEXT PRIMARY KEY, id BIGINT NOT NULL) WITHOUT ROWID;
