-- One row for each reconciliation that was executed. `record` is a JSON object.
CREATE TABLE recoveries (
    id BIGINT PRIMARY KEY,
    source TEXT NOT NULL,
    started_ms BIGINT NOT NULL,
    record TEXT NOT NULL
);
