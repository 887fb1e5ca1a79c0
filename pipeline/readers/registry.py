"""Every format. A new one is a line in one of the three lists; earlier ones are tried first."""

from importlib import import_module

from benchhouse.pipeline.readers.format import Format
from benchhouse.pipeline.readers.plug_ins import load_plug_ins

# JSON and XML first, as their marks are the most exact.
_STRUCTURED = (
    "phoronix.json_export",
    "phoronix.xml_export",
    "xcelerit",
    "micro.go_ladder",
    "micro.google_benchmark",
    "micro.nvbench",
    "micro.github_action",
    "micro.pytest_benchmark",
    "micro.hyperfine",
    "serving.mlenergy",
    "mlperf.round_table",
    "mlperf.checker_table",
    "clpeak.xml_file",
    "clpeak.json_file",
    "hpc.nccl_json",
)
_TABLES = (
    "plain_table",
    "tables.aiconfigurator",
    "tables.aiter",
    "tables.nv_dvfs",
    "tables.top500",
    "clpeak.csv_file",
    "phoronix.csv_export",
    "rocm.roofline",
)
# These may be quoted inside any text.
_LOGS = (
    "mlperf.run_summary",
    "llama.llama_bench",
    "rocm.hipblaslt_bench",
    "rocm.hipblas_bench",
    "rocm.rocblas_bench",
    "clpeak.text_log",
    "hpc.mixbench",
    "hpc.hpcc",
    "hpc.hpl",
    "hpc.babelstream",
    "hpc.stream",
    "hpc.nccl_tests",
    "hpc.sycl_bench",
    "hpc.opencl_benchmark",
    "serving.vllm_bench",
    "micro.go_bench",
)

_READERS = [import_module(f"benchhouse.pipeline.readers.{module}") for module in (*_STRUCTURED, *_TABLES, *_LOGS)]
_BUILT_IN = {reader.FORMAT.name: (reader.__doc__ or "").split("\n")[0] for reader in _READERS}
_PLUG_INS = load_plug_ins(taken_names=_BUILT_IN)

FORMATS: tuple[Format, ...] = (*(reader.FORMAT for reader in _READERS), *_PLUG_INS.formats)
# Exports and tables, less those that a tool also prints into logs.
WHOLE_FILE_FORMATS = tuple(format for format in FORMATS[: len(_STRUCTURED) + len(_TABLES)] if not format.opens)
DESCRIPTIONS: dict[str, str] = _BUILT_IN | _PLUG_INS.descriptions
PLUG_IN_ERRORS: list[dict[str, str]] = _PLUG_INS.errors
PLUG_IN_VERSIONS: dict[str, str] = _PLUG_INS.versions
