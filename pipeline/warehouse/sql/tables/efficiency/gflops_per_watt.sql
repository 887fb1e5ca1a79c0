-- materialise: view
-- partition: run_id
-- preview: DISTINCT ON (device) device, precision, gflops, watts, gflops_per_watt, power_scope ORDER BY len(flags), gflops_per_watt DESC
-- preview order: each device's best, from the highest, with flagged results last. Precisions differ
-- filled by: a FLOP rate with power: NVIDIA's GEMM timings, TOP500, or a plain table with power
SELECT facts.*, coalesce(flags, []) AS flags, gflops / watts AS gflops_per_watt, energy_is_estimate AS is_estimate
FROM facts LEFT JOIN flagged_results USING (result_id)
WHERE is_current AND gflops IS NOT NULL AND watts IS NOT NULL
