-- Finds the runs that are to be loaded again: those of each parse that has come, gone or changed its state.

CREATE TEMP TABLE parse_states AS
WITH origins AS (
    SELECT *, (source, uri, coalesce(commit_sha, ''), document_id) NOT IN (
        SELECT (source, uri, coalesce(commit_sha, ''), document_id) FROM store.replaced_origins
    ) AS is_current
    FROM store.origins
    -- A replaced copy has no say in a document that is current elsewhere.
    QUALIFY is_current = bool_or(is_current) OVER (PARTITION BY parse_key)
)
SELECT parse_key, source, batch, is_current, max(declared_at), bool_and(commercial_use),
    hash(any_value(versions_hash), bit_xor(hash(uri, commit_sha)))
FROM origins
LEFT JOIN (
    SELECT parse_key, bit_xor(hash(file_versions)) AS versions_hash FROM store.file_versions GROUP BY ALL
) USING (parse_key)
GROUP BY ALL;

CREATE TEMP TABLE touched_runs AS
SELECT DISTINCT run_key AS printed_key
FROM store.parse_runs
SEMI JOIN (
    (FROM store.parse_states EXCEPT FROM temp.parse_states) UNION ALL (FROM temp.parse_states EXCEPT FROM store.parse_states)
) USING (parse_key);

CREATE TEMP TABLE replaced_parses AS
SELECT parse_key FROM store.parse_states WHERE is_current
INTERSECT SELECT parse_key FROM temp.parse_states WHERE NOT is_current;

DELETE FROM store.parse_states;
INSERT INTO store.parse_states FROM temp.parse_states;
DROP TABLE temp.parse_states;
DELETE FROM store.parses WHERE parse_key NOT IN (SELECT parse_key FROM store.parse_states);
DELETE FROM store.parse_runs WHERE parse_key NOT IN (SELECT parse_key FROM store.parse_states);
DELETE FROM store.rejects WHERE parse_key NOT IN (SELECT parse_key FROM store.parse_states);

-- Each parse's copy of each touched run.
CREATE TEMP TABLE run_copies AS
WITH copies AS (
    SELECT *
    FROM (SELECT * RENAME (run_key AS printed_key) FROM store.parse_runs)
    SEMI JOIN touched_runs USING (printed_key)
    JOIN store.parse_states USING (parse_key)
    JOIN (SELECT parse_key, document_id, context FROM store.parses) USING (parse_key)
),
-- What the current copies of a run say of its devices and its host or, with none, the replaced ones.
said AS (
    SELECT
        printed_key, min(added_devices) AS first_devices, max(added_devices) AS last_devices,
        min(host) AS first_host, max(host) AS last_host
    FROM (FROM copies QUALIFY is_current = bool_or(is_current) OVER (PARTITION BY printed_key))
    GROUP BY printed_key
),
-- Copies that differ in those are different runs, and get keys of their own. One that says nothing joins the first.
told_apart AS (
    SELECT
        *,
        concat_ws(
            ' ',
            if(first_devices < last_devices OR added_devices <> first_devices, coalesce(added_devices, first_devices), NULL),
            if(first_host < last_host OR host <> first_host, coalesce(host, first_host), NULL)
        ) AS difference,
        if(difference = '', 0, ('0x' || left(md5(difference), 16))::UBIGINT)::UBIGINT AS salt,
        xor(printed_key, salt) AS run_key
    FROM copies JOIN said USING (printed_key)
)
-- Of the copies of one run, a current one speaks for it, then the one with the latest declaration, then one that
-- names a device, then the one with the most context. The rest only makes the choice the same in any order of loading.
SELECT
    parse_key, printed_key, run_key, salt, source, batch, is_current, commercial_use, hash(document_id) AS document_key,
    dense_rank() OVER (run ORDER BY is_current DESC, declared_at DESC NULLS LAST, devices IS NULL) AS authority,
    row_number() OVER (run ORDER BY length(context) DESC, document_id, context, source) AS tiebreak,
    count(*) OVER run > 1 AS is_shared
FROM told_apart
WINDOW run AS (PARTITION BY run_key);
