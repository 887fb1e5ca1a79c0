-- The private tables that are not copies of a staged one. A `_key` is a 64-bit hash, as staged. Results refer to their run,
-- case and setup by a `_number` instead, counted from 1, which DuckDB joins in half the time.

CREATE TABLE store.sources (source VARCHAR, digest VARCHAR);
CREATE TABLE store.origins (
    source VARCHAR, uri VARCHAR, commit_sha VARCHAR, document_id VARCHAR, path VARCHAR, committed_at TIMESTAMP,
    position BIGINT, on_branch BOOLEAN, is_latest BOOLEAN, fetched_at TIMESTAMP, size_bytes BIGINT, device VARCHAR,
    settings VARCHAR, license VARCHAR, commercial_use BOOLEAN, declared_at TIMESTAMP, parse_key UBIGINT, batch VARCHAR,
    appearances STRUCT(position BIGINT, fetched_at TIMESTAMP)[]
);
-- Those that a later version at their address has replaced.
CREATE TABLE store.replaced_origins (source VARCHAR, uri VARCHAR, commit_sha VARCHAR, document_id VARCHAR);
-- The versions of the files that have a history.
CREATE TABLE store.file_versions (
    parse_key UBIGINT, source VARCHAR, files VARCHAR, path VARCHAR, commit_number BIGINT, commit_sha VARCHAR,
    committed_at TIMESTAMP, previous_commit_number BIGINT, has_grown BOOLEAN
);
-- All that a parse's origins say that bears on its results. When a row changes, its runs are loaded again.
CREATE TABLE store.parse_states (
    parse_key UBIGINT, source VARCHAR, batch VARCHAR, is_current BOOLEAN, declared_at TIMESTAMP, commercial_use BOOLEAN,
    versions_hash UBIGINT
);
-- `added_devices` are those that a declaration or a companion named, which a copy of the file may name otherwise.
CREATE TABLE store.parse_runs (
    parse_key UBIGINT, run_key UBIGINT, host VARCHAR, run_at TIMESTAMP, devices VARCHAR[], added_devices VARCHAR
);

-- `printed_key` is the staged run_key. It differs where equal files were put on different devices or hosts.
CREATE TABLE store.runs (
    run_number INTEGER, run_key UBIGINT, printed_key UBIGINT, run_id VARCHAR, label VARCHAR, run_at TIMESTAMP, host VARCHAR,
    tags MAP(VARCHAR, VARCHAR), measured_commit VARCHAR, machine_key UBIGINT, license VARCHAR, attribution VARCHAR,
    is_current BOOLEAN
);
-- A result's places in parses other than the one that it was taken from. A document that is read with two sets of
-- declarations holds its results twice, and only one of those places `is_first_in_document`.
CREATE TABLE store.copies (
    result_id VARCHAR, run_number INTEGER, case_number INTEGER, parse_key UBIGINT, locator VARCHAR, is_first_in_document BOOLEAN
);

-- What the catalogue made of each staged setup. Peaks are in GFLOP/s, GOP/s or GB/s, for all the devices that ran.
CREATE TABLE store.setups (
    setup_number INTEGER, setup_key UBIGINT, device_id VARCHAR, device VARCHAR, device_kind VARCHAR, target VARCHAR,
    in_catalogue BOOLEAN, has_datasheet BOOLEAN, most_boost DOUBLE, device_basis VARCHAR, device_reason VARCHAR,
    device_count BIGINT, cards DOUBLE, device_index BIGINT, power_limit_watts DOUBLE, setup VARCHAR, setup_details VARCHAR,
    clock_mhz DOUBLE, memory_clock_mhz DOUBLE, power_cap_watts DOUBLE, execution_unit VARCHAR, compute_ceiling DOUBLE,
    compute_peak DOUBLE, compute_peak_low DOUBLE, compute_peak_high DOUBLE, compute_peak_grade VARCHAR,
    compute_peak_source VARCHAR, compute_peak_reason VARCHAR,
    memory_peak DOUBLE, memory_peak_low DOUBLE, memory_peak_high DOUBLE, memory_peak_grade VARCHAR,
    memory_peak_source VARCHAR, memory_peak_reason VARCHAR
);
-- `is_listed` marks the catalogue's own entries. Others were made for some results, such as a family or a partition.
CREATE TABLE store.devices (
    device_id VARCHAR, device VARCHAR, kind VARCHAR, vendor VARCHAR, architecture VARCHAR, target VARCHAR,
    compute_units BIGINT, clock_mhz DOUBLE, memory_gb DOUBLE, power_limit_watts DOUBLE, dies BIGINT,
    in_catalogue BOOLEAN, has_peaks BOOLEAN, is_listed BOOLEAN
);
CREATE TABLE store.peaks (
    device_id VARCHAR, metric VARCHAR, precision VARCHAR, execution_unit VARCHAR, datasheet_peak DOUBLE,
    peak_grade VARCHAR, peak_source VARCHAR
);

-- Views use these, so they are written, as views are, in SQL that DuckDB 1.x reads too: CASE, and not if().

-- Padding is slow, and only one key in sixteen needs it.
CREATE MACRO store.id(key) AS lower(CASE WHEN key >= 1152921504606846976 THEN hex(key) ELSE lpad(hex(key), 16, '0') END);
-- Dividing by 1000 is exact where multiplying by 0.001 is not.
CREATE MACRO store.divisor(factor) AS CASE WHEN factor IN (1e-3, 1e-6, 1e-9) THEN round(1 / factor) ELSE 1 END;
CREATE MACRO store.multiplier(factor) AS CASE WHEN factor IN (1e-3, 1e-6, 1e-9) THEN 1 ELSE factor END;
CREATE MACRO store.in_base(number, factor) AS number * store.multiplier(factor) / store.divisor(factor);
-- Unlike least(), unknown when either roof is.
CREATE MACRO store.lower_roof(a, b) AS CASE WHEN a <= b THEN a WHEN a > b THEN b END;
