-- Stores each run, result and observation of `run_copies` once, however many parses hold it.

CREATE TEMP TABLE copied_runs AS
SELECT
    (SELECT coalesce(max(run_number), 0) FROM store.runs) + dense_rank() OVER (ORDER BY copies.run_key) AS run_number,
    copies.* EXCLUDE (commercial_use), label, run_at, host, tags, measured_commit, machine_key, license, attribution,
    -- A repository's licence can forbid what the file allows, but never allow what the file's own terms don't.
    CASE WHEN NOT copies.commercial_use THEN false WHEN license IS NOT NULL THEN runs.commercial_use
        ELSE copies.commercial_use END AS commercial_use
FROM staged('runs') AS runs JOIN run_copies AS copies ON copies.parse_key = runs.parse_key AND printed_key = runs.run_key;

INSERT INTO store.runs BY NAME
WITH alike AS (FROM copied_runs QUALIFY is_current = bool_or(is_current) OVER (PARTITION BY run_key))
SELECT
    run_number, run_key, printed_key, store.id(run_key) AS run_id, label, run_at, measured_commit, machine_key, license,
    attribution, is_current,
    first(host IGNORE NULLS) OVER by_authority AS host, coalesce(first(tags IGNORE NULLS) OVER by_authority, '{}')::JSON AS tags
FROM alike
WINDOW by_authority AS (
    PARTITION BY run_key ORDER BY authority, tiebreak ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING
)
QUALIFY row_number() OVER by_authority = 1;

CREATE TEMP VIEW copied_results AS
SELECT
    results.* EXCLUDE (result_key, run_key, case_key, setup_key, is_physical, place), results.result_key AS staged_key,
    xor(results.result_key, salt) AS result_key, run_number, case_number, setup_number, is_current, commercial_use,
    is_shared, document_key, authority, tiebreak
FROM staged('results') AS results
JOIN copied_runs AS runs ON runs.parse_key = results.parse_key AND printed_key = results.run_key
JOIN store.cases USING (case_key)
JOIN store.setups USING (setup_key);

-- Among copies of equal authority, the richest speaks.
CREATE TEMP TABLE shared_results AS
SELECT
    result_key, run_number, case_number, parse_key, locator, document_key,
    row_number() OVER (
        PARTITION BY result_key ORDER BY authority, power_scope IS NULL, further_numbers DESC, n DESC, tiebreak
    ) AS rank,
    bool_and(commercial_use) OVER (PARTITION BY result_key, is_current) AS strictest_terms
FROM copied_results
WHERE is_shared;

CREATE TEMP VIEW merged_results AS
SELECT copied_results.* REPLACE (coalesce(strictest_terms, commercial_use) AS commercial_use), store.id(result_key) AS result_id
FROM copied_results LEFT JOIN shared_results USING (parse_key, result_key)
WHERE coalesce(rank, 1) = 1;

INSERT INTO store.results BY NAME
SELECT * EXCLUDE (result_key, staged_key, is_shared, document_key, authority, tiebreak) FROM merged_results;

INSERT INTO store.copies
SELECT
    store.id(result_key), run_number, case_number, parse_key, locator,
    row_number() OVER (PARTITION BY result_key, document_key ORDER BY rank > 1, locator) = 1
FROM shared_results
QUALIFY rank > 1;

INSERT INTO store.measurements BY NAME
SELECT measurements.* EXCLUDE (result_key, is_physical, place), result_id, run_number, case_number, setup_number, is_current
FROM (FROM merged_results WHERE further_numbers > 0) AS results
JOIN staged('measurements') AS measurements
    ON measurements.parse_key = results.parse_key AND measurements.result_key = staged_key;

INSERT INTO store.observations BY NAME
SELECT
    observations.* EXCLUDE (observation_key, run_key, case_key, place),
    xor(observations.observation_key, salt) AS observation_key, run_number, case_number, is_current
FROM staged('observations') AS observations
JOIN copied_runs AS runs ON runs.parse_key = observations.parse_key AND printed_key = observations.run_key
JOIN store.cases USING (case_key)
QUALIFY row_number() OVER (PARTITION BY observations.observation_key, salt ORDER BY authority, tiebreak) = 1;
