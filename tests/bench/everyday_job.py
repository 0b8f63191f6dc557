"""Makes an everyday job of mrclean's arguments, DuckDB's query, and Polars' function of its name.

A peer reads as text what it only copies, and may write its rows in any order unless they are sorted.
"""

import shlex
from dataclasses import replace

from inputs import TABLES
from jobs import Job
from race import Command

CSV = "(FORMAT csv, HEADER false)"
JSON = "(FORMAT json)"
LINES = "read_csv('in', auto_detect=false, header=false, quote='', escape='', delim='\x01', columns={line: 'VARCHAR'})"
QUOTED = "quote='\"', escape='\"'"
_SALES = [
    "id",
    "at",
    "customer",
    "email",
    "phone",
    "city",
    "product",
    "status",
    "quantity",
    "price",
]


def read(names: list[str], source: str = "in", dialect: str = QUOTED, **types: str) -> str:
    columns = ", ".join(f"'{name}': '{types.get(name, 'VARCHAR')}'" for name in names)
    return f"read_csv('{source}', auto_detect=false, header=true, {dialect}, columns={{{columns}}})"


def sales(source: str = "in", dialect: str = QUOTED, **types: str) -> str:
    return read(_SALES, source, dialect, **types)


def job(kind: str, name: str, arguments: str, query: str, sink: str = CSV) -> tuple[str, Job]:
    """`kind` names the input, perhaps with its rewrite after a colon."""
    to = "jsonl" if sink == JSON else "csv"
    tables = tuple(table for table in TABLES if f" {table}:" in arguments)
    ours = Command(f'"$MRCLEAN" run in {arguments} --to {to} --no-out-header -o out', tables=tables)
    statement = f"SET TimeZone='UTC'; COPY ({query}) TO 'out' {sink}"
    like = Command(
        "",
        loose_order="ORDER BY" not in query.rpartition(")")[2],
        rows="json" if to == "jsonl" else "csv",
        tables=tables,
    )
    peers = {
        "DuckDB": replace(like, text=f"duckdb -no-init -c {shlex.quote(statement)}"),
        "Polars": replace(
            like, text=f'python3 "$BENCH/polars_everyday.py" {name.replace("-", "_")}'
        ),
    }
    kind, _, rewrite = kind.partition(":")
    return name, Job(kind, ours, 2, 3, peers, is_everyday=True, rewrite=rewrite)


def profile_job(kind: str) -> Job:
    summarize = "duckdb -no-init -c \"SUMMARIZE FROM read_csv('in')\" >out"
    peers = {"DuckDB": Command(summarize, rows="none")}
    return Job(kind, Command('"$MRCLEAN" profile in -o out'), 2, 3, peers, is_everyday=True)


def compressed(plain: Job, extension: str, unpack: str) -> Job:
    """Has mrclean compress its output as the peers do, and compares what they unpack to."""
    then = f"{unpack} <out >text; mv text out"
    ours = Command(f"{plain.mrclean.text}.{extension}", then=f"mv out.{extension} out; {then}")
    peers = {name: replace(peer, then=then) for name, peer in plain.peers.items()}
    return replace(plain, mrclean=ours, peers=peers)
