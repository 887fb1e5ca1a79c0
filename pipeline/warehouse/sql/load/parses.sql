-- Stores what is known of each parse in `added_parses`, without its results.

CREATE TEMP TABLE added_results AS
SELECT parse_key, run_key, setup_key, count(*) AS n FROM staged('results') SEMI JOIN added_parses USING (parse_key) GROUP BY ALL;

INSERT INTO store.rejects SELECT parse_key, locator, reason FROM staged('rejects') SEMI JOIN added_parses USING (parse_key);

INSERT INTO store.parses BY NAME
SELECT parses.* EXCLUDE (place), coalesce(results, 0) AS results, coalesce(observations, 0) AS observations, coalesce(rejects, 0) AS rejects
FROM staged('parses') AS parses
SEMI JOIN added_parses USING (parse_key)
LEFT JOIN (SELECT parse_key, sum(n) AS results FROM added_results GROUP BY ALL) USING (parse_key)
LEFT JOIN (SELECT parse_key, count(*) AS observations FROM staged('observations') GROUP BY ALL) USING (parse_key)
LEFT JOIN (SELECT parse_key, count(*) AS rejects FROM store.rejects GROUP BY ALL) USING (parse_key);

INSERT INTO store.parse_runs
WITH devices AS (
    SELECT
        parse_key, run_key, list(DISTINCT device) AS devices,
        min(concat_ws(' x ', device_count, device)) FILTER (device_basis = 'declared' OR has_companions) AS added_devices
    FROM added_results JOIN store.setups USING (setup_key) JOIN store.parses USING (parse_key)
    WHERE device IS NOT NULL
    GROUP BY ALL
)
SELECT parse_key, run_key, host, run_at, devices, added_devices
FROM staged('runs') SEMI JOIN added_parses USING (parse_key) LEFT JOIN devices USING (parse_key, run_key);

INSERT INTO store.machines
SELECT machine_key, hardware::JSON, software::JSON
FROM staged('machines') ANTI JOIN store.machines USING (machine_key)
QUALIFY row_number() OVER (PARTITION BY machine_key) = 1;

-- A case may be in several batches. Only keys are sorted to choose one, as its texts are many. Cases are numbered in
-- the order of their files, which is that of their results, so that joins read them in order.
INSERT INTO store.cases BY NAME
WITH new AS (
    SELECT place, (SELECT count(*) FROM store.cases) + row_number() OVER (ORDER BY place) AS case_number
    FROM (SELECT min(place) AS place FROM staged('cases') ANTI JOIN store.cases USING (case_key) GROUP BY case_key)
)
SELECT * EXCLUDE (place) REPLACE (store.id(case_id) AS case_id, size_params::JSON AS size_params)
FROM staged('cases') JOIN new USING (place);
