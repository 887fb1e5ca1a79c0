-- materialise: view
-- partition: run_id
-- preview: workload, device, gflops, intensity, bound, ratio ORDER BY len(flags), ratio DESC NULLS LAST
-- preview order: from the highest ratio, with flagged results last
-- filled by: mixbench, GEMM tables, or ROCm BLAS output whose function and precision are printed or declared

-- Intensity comes from the routine's formula, as tools count bytes in ways of their own and some print them wrongly.
SELECT
    facts.*, coalesce(flags, []) AS flags, flops / bytes_moved AS intensity, compute_peak AS peak_gflops,
    memory_peak AS peak_gb_per_second, compute_peak / memory_peak AS ridge,
    CASE WHEN intensity < ridge THEN 'memory' WHEN intensity >= ridge THEN 'compute' END AS bound,
    store.lower_roof(compute_peak, memory_peak * intensity) AS roof_gflops, gflops / roof_gflops AS ratio,
    CASE bound WHEN 'memory' THEN memory_peak_grade WHEN 'compute' THEN compute_peak_grade END AS peak_grade,
    coalesce(compute_peak_reason, memory_peak_reason) AS reason,
    store.lower_roof(CASE WHEN NOT single_core THEN measured_compute END, measured_memory * intensity) * device_count
        AS measured_roof_gflops,
    gflops / measured_roof_gflops AS measured_ratio
FROM facts
LEFT JOIN flagged_results USING (result_id)
LEFT JOIN (SELECT device_id, precision, execution_unit, measured_peak AS measured_compute FROM measured_peaks)
    USING (device_id, precision, execution_unit)
LEFT JOIN (SELECT device_id, measured_peak AS measured_memory FROM measured_peaks WHERE metric = 'memory_bandwidth')
    USING (device_id)
WHERE is_current AND gflops IS NOT NULL AND intensity IS NOT NULL
