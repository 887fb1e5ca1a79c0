"""Stated limits on input."""

MAX_DOCUMENT_BYTES = 128 * 2**20
TOO_LARGE = f"larger than the limit of {MAX_DOCUMENT_BYTES // 2**20} MiB for one file. Split it into smaller files"
