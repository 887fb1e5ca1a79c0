"""Made-up inputs of other shapes than many exports: large tables, very large or tiny files, a long history."""

import json
import random
import subprocess
from collections.abc import Callable, Iterator
from itertools import count, islice, product
from pathlib import Path

import numpy as np
import polars as pl

_GEMM_DEVICES = ("NVIDIA H100 80GB HBM3", "NVIDIA H200", "NVIDIA B200", "NVIDIA GB200", "NVIDIA L40S") * 2
_DEVICES = ("NVIDIA A100 SXM4 40GB", "AMD Instinct MI210", "NVIDIA A40")


def _blas_log(rng: random.Random) -> Iterator[str]:
    """A tuning run: every row is a case of its own."""
    header = "function,a_type,transA,transB,M,N,K,alpha,lda,beta,ldb,ldc,rocblas-Gflops,us\n"
    while True:
        m, n, k = (rng.randrange(64, 8192) for _ in range(3))
        gflops = rng.uniform(5000, 20000)
        yield f"{header}gemm,f32_r,N,T,{m},{n},{k},1,{m},0,{n},{m}, {gflops:.6g}, {2 * m * n * k / gflops / 1e3:.6g}\n"


def _go_log(rng: random.Random) -> Iterator[str]:
    yield "goos: linux\ngoarch: amd64\npkg: example.org/kernels\ncpu: AMD EPYC 7763 64-Core Processor\n"
    for kernel in count():
        for size in (2**power for power in range(4, 14)):
            for _ in range(6):
                time = size * rng.uniform(3, 3.1)
                yield f"BenchmarkKernel{kernel}/n={size}-16 \t 10000\t {time:.1f} ns/op\t 64 B/op\t 1 allocs/op\n"


def _plain_table(rng: random.Random) -> Iterator[str]:
    yield "run,date,device,workload,precision,size,value,unit\n"
    for run in count():
        for kernel in range(50):
            for size in (256, 1024, 4096, 16384):
                cells = f"nightly-{run},2026-03-04,{_DEVICES[run % 3]},kernel{kernel},fp32,{size}"
                yield f"{cells},{rng.uniform(9000, 9500):.1f},GFLOP/s\n"


def _llama_lines(rng: random.Random) -> Iterator[str]:
    for build in count():
        for model in range(20):
            rates = [round(rng.uniform(100, 103), 3) for _ in range(5)]
            record = {
                "build_commit": f"{build:07x}",
                "build_number": build,
                "gpu_info": _DEVICES[0],
                "backends": "CUDA",
            }
            record |= {"model_type": f"model {model}B Q4_0", "model_size": 10**9, "model_n_params": 10**9}
            record |= {"n_gpu_layers": 99, "n_prompt": 0, "n_gen": 128, "test_time": "2026-03-04T00:00:00Z"}
            yield json.dumps(record | {"avg_ts": sum(rates) / 5, "stddev_ts": 1, "samples_ts": rates}) + "\n"


LARGE_FILES: dict[str, Callable[[random.Random], Iterator[str]]] = {
    "rocblas-bench log": _blas_log,
    "Go log": _go_log,
    "plain table": _plain_table,
    "llama-bench lines": _llama_lines,
}


def write_large_file(path: Path, kind: str, size: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        for text in LARGE_FILES[kind](random.Random(1)):
            size -= file.write(text)
            if size <= 0:
                return


def write_gemm_tables(folder: Path, shapes: int, first: int = 0) -> int:
    """Timings as aiconfigurator publishes them: the same shapes on each device, with power on every other one."""
    rng, sizes = np.random.default_rng(first), [int(2 ** (step / 4)) + step for step in range(64)]
    sweeps = np.arange(first, first + shapes // len(sizes)).repeat(len(sizes))
    frame = pl.DataFrame(
        {"m": sizes * (shapes // len(sizes)), "n": 64 * (1 + sweeps // 80), "k": 128 * (1 + sweeps % 40)}
    )
    frame = frame.with_columns(
        gemm_dtype=pl.Series(np.where(sweeps // 40 % 2, "bfloat16", "fp8")), op_name=pl.lit("gemm")
    )
    work = 2.0 * pl.col("m") * pl.col("n") * pl.col("k")
    for number, device in enumerate(_GEMM_DEVICES):
        milliseconds = (0.004 + work / (2e11 + number * 2e10) + pl.col("n") * pl.col("k") / 3e8) * rng.uniform(
            1, 1.05, frame.height
        )
        words = {"framework": "VLLM", "version": f"0.{number}", "device": device, "kernel_source": "default"}
        table = frame.with_columns(latency=milliseconds, **{name: pl.lit(text) for name, text in words.items()})
        if number % 2:
            table = table.with_columns(power=rng.uniform(150, 330, frame.height), power_limit=700.0)
        (folder / str(number)).mkdir(parents=True)
        table.write_parquet(folder / str(number) / "gemm_perf.parquet")
    return frame.height * len(_GEMM_DEVICES)


def _plain_rows(header: str, row: Callable[[int, float], str]) -> Callable[[int], str]:
    def table(rows: int) -> str:
        rng = random.Random(1)
        return "\n".join(
            [f"{header},value,unit", *(f"{row(n, rng.choice([10, 15]) + rng.random())},ms" for n in range(rows))]
        )

    return table


# Small tables in which one thing multiplies: any of them could make work that grows with the square of their rows.
MULTIPLYING: dict[str, Callable[[int], str]] = {
    "repeats": _plain_rows("workload", lambda _, ms: f"k,{ms}"),
    "values of a param": _plain_rows("workload,p", lambda n, ms: f"k,p{n},{ms}"),
    "backends": _plain_rows("workload,path,size,items", lambda n, ms: f"k,p{n // 2},{1 + n % 2},{1 + n % 2},{ms}"),
    "sizes of a sweep": _plain_rows("workload,size,items", lambda n, ms: f"k,{n + 1},{n + 1},{ms}"),
    "runs": _plain_rows("workload,device,run", lambda n, ms: f"k,{_DEVICES[n % 3]},r{n},{ms}"),
    "hosts": _plain_rows("workload,device,host", lambda n, ms: f"k,{_DEVICES[n % 3]},h{n},{ms}"),
    "devices": _plain_rows("workload,device", lambda n, ms: f"k,Chip {n},{ms}"),
    "clocks": _plain_rows("workload,device,clock_mhz,power_w", lambda n, ms: f"k,{_DEVICES[0]},{n + 1},200,{ms}"),
}


def write_tiny_logs(folder: Path, size: int) -> None:
    rng = random.Random(1)
    folder.mkdir(parents=True)
    for number in range(size):
        rates = {kernel: rng.uniform(150_000, 170_000) for kernel in ("Copy", "Scale", "Add", "Triad")}
        rows = "".join(f"{name}: {rate:.1f} 0.011 0.010 0.012\n" for name, rate in rates.items())
        header = "STREAM version $Revision: 5.10 $\nFunction    Best Rate MB/s  Avg time     Min time     Max time\n"
        (folder / f"{number}.log").write_text(header + rows, encoding="utf-8")


def write_small_tables(folder: Path, size: int) -> None:
    rows = _plain_table(random.Random(1))
    header = next(rows)
    folder.mkdir(parents=True)
    for number in range(size):
        (folder / f"{number}.csv").write_text(header + "".join(islice(rows, 10)), encoding="utf-8")


def write_history(repository: Path, commits: int, kernels: int) -> int:
    """One table, overwritten by a commit a day, with sweeps on two backends, energy, and a step half-way."""
    rng, stream = random.Random(1), []
    cases = list(product(range(kernels), ("cpu", "cuda"), (10**power for power in range(2, 7))))
    for number in range(commits):
        table = "run,device,workload,backend,size,items,item_unit,value,unit,power_w\n"
        for kernel, backend, size in cases:
            seconds = (size * 1e-8 if backend == "cpu" else 1e-4 + size * 1e-9) * rng.gauss(1, 0.01)
            seconds *= 1.2 if kernel == 0 and number >= commits // 2 else 1
            cells = f"night-{number},{_DEVICES[0]},pricer{kernel},{backend},{size},{size},option"
            table += f"{cells},{seconds:.6g},s,{rng.uniform(200, 250):.1f}\n"
        stream.append(
            "commit refs/heads/main\n"
            f"committer Trial <trial@example.invalid> {1_600_000_000 + number * 86400} +0000\n"
            f"data 0\nM 100644 inline bench.csv\ndata {len(table)}\n{table}\n"
        )
    subprocess.run(["git", "init", "--quiet", "--bare", "--initial-branch=main", repository], check=True)
    subprocess.run(["git", "-C", repository, "config", "uploadpack.allowFilter", "true"], check=True)
    subprocess.run(["git", "-C", repository, "fast-import", "--quiet"], input="".join(stream).encode(), check=True)
    return commits * len(cases)
