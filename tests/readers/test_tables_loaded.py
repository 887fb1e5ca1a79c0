"""What the readers of columns give once it is in the warehouse."""

import pytest

from tests.harness import Warehouse
from tests.readers import test_aiter, test_blas_log, test_top500


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    warehouse = Warehouse(tmp_path_factory.mktemp("tables"))
    tuning = "".join(test_blas_log.lt_row(900).replace("64", str(m), 1) for m in range(1, 2100))
    integers = test_blas_log.lt_row(900).replace("bf16_r", "i8_r").replace("f32_r", "i32_r")
    warehouse.ingest(
        warehouse.write(test_aiter.table({}), "a4w4_blockscale_tuned_gemm.csv"),
        warehouse.write(test_top500.table({}, {"Rank": 2})),
        warehouse.write(test_top500.table({"Rank": 5}, {"Rank": 6}, {"Rank": 7, "Name": "New"})),
        warehouse.write(test_blas_log.LT + tuning),
        warehouse.write("workload,size,value,unit\nfft,1,1,ms\nlaunch,,2,ms\nfft,2,3,ms\n"),
        warehouse.write(test_blas_log.LT + integers),
    )
    return warehouse


def test_type_in_the_files_name_gives_the_traffic(loaded):
    assert loaded.sql("SELECT precision, flops, bytes_moved FROM facts WHERE suite = 'aiter'") == [
        ("fp4", 3.2e6, 61_200)
    ]


def test_systems_count_once_across_lists_against_their_own_peak(loaded):
    assert loaded.sql("SELECT device, round(ratio, 2) FROM gflops_to_peak WHERE suite = 'top500' ORDER BY 1") == [
        ("New", 0.64),
        *[("Summit Ridge", 0.64)] * 2,
    ]


def test_long_blas_log_keeps_its_work_and_its_true_unit(loaded):
    row = loaded.sql("SELECT flops, gb_per_second FROM facts WHERE precision = 'bf16' AND params['M'] = '10'")
    assert row == [(81_920, pytest.approx(20.5 * 1.073741824))]


def test_integer_gemm_has_an_integer_rate(loaded):
    assert loaded.sql("SELECT gflops, gops FROM facts WHERE precision = 'int8'") == [(None, pytest.approx(900))]


def test_rows_with_a_size_are_a_sweep_beside_rows_without(loaded):
    query = "SELECT count(series_id), count(DISTINCT series_id) FROM results WHERE suite = 'plain-csv'"
    assert loaded.sql(query) == [(2, 1)]


def test_a_row_of_a_long_log_has_the_case_that_it_has_alone(loaded, warehouse):
    warehouse.ingest(test_blas_log.LT + test_blas_log.lt_row(900).replace("64", "10", 1))
    columns = "case_id, series_id, params, numeric_params, size, flops, list_sort(string_split(variant, ', '))"
    query = f"SELECT {columns} FROM facts WHERE precision = 'bf16' AND params['M'] = '10'"
    (alone,) = warehouse.sql(query)
    assert loaded.sql(query) == [alone]
