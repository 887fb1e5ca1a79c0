-- partition: case_id
-- preview: workload, variant, rank, device, value, unit ORDER BY devices DESC, case_id, device_count, rank
-- preview order: the case that most devices ran, from its first place
-- filled by: the same case on two named devices; name a file's device with `benchhouse ingest FILE --device NAME`

-- Only hashes and what is ranked are carried through the sorts. An entry is one device on one board.
WITH candidates AS MATERIALIZED (
    SELECT
        result_id, hash(run_id) AS run, hash(case_id, whole_cards) AS board, hash(board, device_id) AS entry,
        hash(entry, setup, cards) AS entry_setup, hash(power_scope) AS scope, higher_is_better, value, compute_ratio,
        memory_ratio, sound_joules_per_item
    FROM entrants
    WHERE reason IS NULL
),
boards AS MATERIALIZED (
    SELECT
        board, if(bool_and(higher_is_better) = bool_or(higher_is_better), bool_or(higher_is_better), NULL) AS higher_is_better,
        -- One kind of peak for a whole case: the one that its devices come nearest to.
        coalesce(max(compute_ratio), 0) >= coalesce(max(memory_ratio), 0) AS by_compute
    FROM candidates
    GROUP BY board
    HAVING min(entry) < max(entry)
),
-- A lower score is better.
scored AS NOT MATERIALIZED (
    SELECT
        result_id, run, board, entry, entry_setup, value, if(boards.higher_is_better, -value, value) AS score,
        if(by_compute, compute_ratio, memory_ratio) AS fraction_of_peak, boards.higher_is_better, by_compute
    FROM candidates JOIN boards USING (board)
),
-- Most entries of a large table of shapes have one result, and nothing to choose.
repeated AS MATERIALIZED (SELECT entry FROM candidates GROUP BY entry HAVING count(*) > 1),
setups AS (
    SELECT
        entry, entry_setup, quantile_disc(-score, 0.5) AS merit, count(*) AS results, count(DISTINCT run) AS runs,
        min(value) AS lowest, max(value) AS highest
    FROM scored SEMI JOIN repeated USING (entry)
    GROUP BY entry, entry_setup
),
best_setups AS (
    SELECT *, count(*) OVER (PARTITION BY entry) AS setups FROM setups
    QUALIFY row_number() OVER (PARTITION BY entry ORDER BY merit DESC, entry_setup) = 1
),
entries AS (
    SELECT
        board, higher_is_better, by_compute, score, hash(min(result_id)) AS result,
        arg_min_null(fraction_of_peak, result_id) AS fraction_of_peak, results, runs, lowest, highest, setups
    FROM scored JOIN best_setups USING (entry, entry_setup)
    WHERE score = -merit
    GROUP BY entry, board, higher_is_better, by_compute, score, results, runs, lowest, highest, setups
    UNION ALL
    SELECT board, higher_is_better, by_compute, score, hash(result_id), fraction_of_peak, 1, 1, value, value, 1
    FROM scored ANTI JOIN repeated USING (entry)
),
ranked AS MATERIALIZED (
    SELECT
        *, count(*) OVER by_score AS devices, rank() OVER by_score AS place, first(score) OVER by_score AS best,
        last(score) OVER by_score AS worst,
        rank() OVER (PARTITION BY board ORDER BY fraction_of_peak DESC NULLS LAST) AS peak_place
    FROM entries
    WINDOW by_score AS (PARTITION BY board ORDER BY score ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
),
-- A device that is alone in its scope has nothing to rank against.
by_energy AS (
    SELECT result, rank() OVER (in_scope ORDER BY sound_joules_per_item) AS energy_rank
    FROM (SELECT *, hash(result_id) AS result FROM candidates WHERE sound_joules_per_item IS NOT NULL)
    SEMI JOIN ranked USING (result)
    WINDOW in_scope AS (PARTITION BY board, scope)
    QUALIFY count(*) OVER in_scope > 1
)
SELECT
    ranked.*, energy_rank, result_id, case_id, suite, workload, variant, precision, whole_cards AS device_count, cards, device,
    device_id, in_catalogue, value, unit, setup, item_unit, flags, commercial_use,
    if(ranked.higher_is_better IS NULL, NULL, place) AS rank,
    CASE WHEN ranked.higher_is_better AND worst < 0 THEN score / best WHEN NOT ranked.higher_is_better AND best > 0 THEN best / score END
        AS fraction_of_best,
    if(fraction_of_peak IS NULL, NULL, peak_place) AS peak_rank,
    if(fraction_of_peak IS NULL, NULL, if(by_compute, 'compute', 'memory')) AS peak_of,
    sound_joules_per_item AS joules_per_item, if(sound_joules_per_item IS NULL, NULL, power_scope) AS power_scope
FROM (SELECT *, hash(result_id) AS result FROM entrants) JOIN ranked USING (result) LEFT JOIN by_energy USING (result)
