"""Jobs that turn a workbook, or a packed CSV file, into a plain one."""

import shlex
import shutil
import subprocess

from jobs import Job, mrclean
from race import Command

# Of the default size, this is about 500,000 rows.
_SHARE = 0.113
# The peers go by a workbook's extension.
_NAMED = "ln -s in in.xlsx; "
_LOAD_EXCEL = "SET autoinstall_known_extensions = false; LOAD excel; "
_DUCKDB = _LOAD_EXCEL + "COPY (FROM read_xlsx('in.xlsx')) TO 'out' (FORMAT csv)"
# qsv writes a time at midnight as a date.
_ADD_MIDNIGHT = r"sed -i -E 's/^([0-9]+,[0-9-]{10}),/\1 00:00:00,/' out"
_POLARS = "import polars; polars.read_excel('in.xlsx').write_csv('out', datetime_format='%F %T')"


def _duckdb_reads_excel() -> bool:
    """Its extension for that is a download of its own."""
    command = ["duckdb", "-no-init", "-c", _LOAD_EXCEL]
    return (
        bool(shutil.which("duckdb")) and not subprocess.run(command, capture_output=True).returncode
    )


def _workbook_job() -> Job:
    peers = {
        "Polars": Command(f"{_NAMED}python3 -c {shlex.quote(_POLARS)}", "csv"),
        "qsv": Command(
            f"{_NAMED}qsv excel --date-format '%F %T' in.xlsx -o out", "csv", then=_ADD_MIDNIGHT
        ),
    }
    if _duckdb_reads_excel():
        peers["DuckDB"] = Command(f"{_NAMED}duckdb -no-init -c {shlex.quote(_DUCKDB)}", "csv")
    return Job("sales", mrclean("run in"), 1, 2, peers, packing="xlsx", share=_SHARE)


def _unpacking_job(packing: str, unpack: str) -> Job:
    peers = {"Unix tools": Command(f"{unpack} >out")}
    return Job("sales", mrclean("run in"), 1, 1, peers, packing=packing, share=_SHARE)


FILE_JOBS = {
    "xlsx": _workbook_job(),
    "zip": _unpacking_job("zip", "unzip -p in"),
    "bzip2": _unpacking_job("bzip2", "bzip2 -dc <in"),
    "xz": _unpacking_job("xz", "xz -dc <in"),
}
