"""Each job as mrclean and its peers spell it, with the speed-up that mrclean must reach."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from inputs import Input
from race import Command

PEERS = ("DuckDB", "Polars", "Unix tools", "tsv-utils", "qsv")


@dataclass(frozen=True)
class Job:
    kind: str  # of input
    mrclean: Command
    least: float
    aim: float
    peers: Mapping[str, Command]
    slow_peers: Mapping[str, Command] = field(default_factory=dict)
    gzip_files: int = 0
    is_everyday: bool = False  # so its input has half the size
    packing: str = ""  # of the input
    share: float = 1  # of the size, for an input that is slow to make
    rewrite: str = ""  # of the input
    files: int = 0  # that the input is cut into, each with the header

    def input(self, size: int, seed: int) -> Input:
        return Input(
            self.kind,
            size // 2 if self.is_everyday else round(size * self.share),
            seed,
            rewrite=self.rewrite,
            gzip_files=self.gzip_files,
            files=self.files,
            packing=self.packing,
        )


def mrclean(arguments: str) -> Command:
    return Command(f'"$MRCLEAN" {arguments} -o out')


def _polars(job: str, source: str = "in", rows: str = "bytes") -> Command:
    return Command(f'python3 "$BENCH/polars_jobs.py" {job} {shlex.quote(source)}', rows)


def _duckdb(query: str, options: str = "QUOTE ''") -> str:
    statement = f"COPY ({query}) TO 'out' (FORMAT csv, HEADER false, DELIMITER '\t', {options})"
    return f"duckdb -no-init -c {shlex.quote(statement)}"


def _struct(columns: Mapping[str, str]) -> str:
    return "{" + ", ".join(f"{name}: '{type_}'" for name, type_ in columns.items()) + "}"


def _texts(names: Iterable[str]) -> dict[str, str]:
    return dict.fromkeys(names, "VARCHAR")


def _read(columns: Mapping[str, str], options: str, source: str = "in") -> str:
    """Given the layout, DuckDB spends no time on finding it."""
    return f"read_csv('{source}', auto_detect=false, columns={_struct(columns)}, {options})"


_PLAIN = "header=false, quote='', escape=''"
_TABS = f"{_PLAIN}, delim='\t'"
_WHOLE_LINES = f"{_PLAIN}, delim='\x01'"


def _bike() -> Job:
    columns = {"trip": "BIGINT", **_texts(["began", "ended"]), "bike": "BIGINT"}
    columns |= _texts(["origin", "goal", "city"])
    columns |= dict.fromkeys(["lon0", "lat0", "lon1", "lat1"], "DECIMAL(9,6)")
    source = _read(columns, f"{_TABS}, nullstr=['', 'NA']")
    query = f"""
        SELECT strftime(strptime(began, '%m/%d/%Y %H:%M'), '%Y-%m-%d %H:%M') AS began,
               strftime(strptime(ended, '%m/%d/%Y %H:%M'), '%Y-%m-%d %H:%M') AS ended,
               bike, origin, goal, city, lon1 - lon0 AS east, lat1 - lat0 AS north
        FROM {source} WHERE COLUMNS(*) IS NOT NULL ORDER BY bike, trip"""
    duckdb = _duckdb(query, "PARTITION_BY city, WRITE_PARTITION_COLUMNS")
    unix = r"""
        mkdir out
        mawk -F'\t' -v OFS='\t' '
            function iso(text, part) {
                split(text, part, "[/ :]")
                return sprintf("%d-%02d-%02d %02d:%s", part[3], part[1], part[2], part[4], part[5])
            }
            /(^|\t)(NA)?(\t|$)/ { next }
            { print iso($2), iso($3), $4, $5, $6, $7, sprintf("%.6f\t%.6f", $10 - $8, $11 - $9) }
        ' in | sort --stable -S 2G -t $'\t' -k 3,3n | mawk -F'\t' '{ print >("out/" $6 ".txt") }'"""
    peers = {
        "DuckDB": Command(duckdb, rows="tsv", loose_order=True),
        "Polars": _polars("bike", rows="tsv"),
    }
    slow_peers = {"Unix tools": Command(unix, rows="tsv")}
    return Job("bike", mrclean("bike in"), 5, 10, peers, slow_peers)


def _weather() -> Job:
    keys = ["city", "date", "weather", "temp", "wind"]
    query = f"""
        SELECT DISTINCT concat_ws(',', {", ".join(keys)}) AS line
        FROM read_ndjson('in', columns={_struct(_texts(keys))}) ORDER BY line"""
    template = ",".join(rf"\(.{key})" for key in keys)
    peers = {"DuckDB": Command(_duckdb(query)), "Polars": _polars("weather")}
    slow_peers = {"Unix tools": Command(f"""jq -r '"{template}"' in | sort -u -S 2G >out""")}
    return Job("weather", mrclean("weather in"), 3, 6, peers, slow_peers)


def _lines() -> Job:
    query = f"FROM {_read(_texts(['line']), _WHOLE_LINES)} WHERE NOT starts_with(line, ' ')"
    peers = {
        "DuckDB": Command(_duckdb(query)),
        "Polars": _polars("lines"),
        "Unix tools": Command("grep '^[^ ]' in >out"),
    }
    return Job("lines", mrclean("lines in"), 3, 5, peers)


def _ncdc(arguments: str, least: float, aim: float, gzip_files: int = 0) -> Job:
    source = "in/*.gz" if gzip_files > 1 else "in"
    options = f"{_WHOLE_LINES}, compression='{'gzip' if gzip_files else 'none'}'"
    query = f"""
        SELECT line[16:19] AS year, max(line[88:92]::INTEGER)
        FROM {_read(_texts(["line"]), options, source)}
        WHERE line[89:92] != '9999' AND line[93] IN ('0', '1', '4', '5', '9')
        GROUP BY year ORDER BY year"""
    awk = r"""mawk '
        index("01459", substr($0, 93, 1)) && (tenths = substr($0, 88, 5) + 0) != 9999 {
            year = substr($0, 16, 4)
            if (!(year in highest) || tenths > highest[year]) highest[year] = tenths
        }
        END { for (year in highest) print year "\t" highest[year] }'"""
    unix = f"cat {source} | igzip -dc | {awk}" if gzip_files else f"{awk} in"
    peers = {
        "DuckDB": Command(_duckdb(query)),
        "Polars": _polars("ncdc", source),
        "Unix tools": Command(f"{unix} | sort >out"),
    }
    return Job("ncdc", mrclean(arguments), least, aim, peers, gzip_files=gzip_files)


def _phone(arguments: str, least: float, aim: float) -> Job:
    source = _read(_texts(f"c{number}" for number in range(1, 9)), _TABS)
    peers = {
        "DuckDB": Command(_duckdb(f"SELECT DISTINCT c1, c3, c4, c5 FROM {source} ORDER BY ALL")),
        "Polars": _polars("phone"),
        "Unix tools": Command("cut -f 1,3-5 in | mawk '!seen[$0]++' | sort >out"),
        "tsv-utils": Command("tsv-uniq -f 1,3-5 in | tsv-select -f 1,3-5 | sort >out"),
    }
    return Job("phone", mrclean(arguments), least, aim, peers)


def _orders() -> Job:
    arguments = (
        """run in --from csv --where 'status != "cancelled" and quantity >= 2' """
        "--set 'total=quantity * price' --group city,category "
        "--agg 'orders=count(),revenue=sum(total),largest=max(total)' --to tsv --no-out-header"
    )
    columns = _texts(["id", "date", "customer", "city", "category", "product", "status"])
    columns |= {"quantity": "INTEGER", "price": "DECIMAL(8,2)"}
    source = _read(columns, "header=true, delim=',', quote='\"', escape='\"'")
    query = f"""
        SELECT city, category, count(*), sum(quantity * price), max(quantity * price)
        FROM {source} WHERE status != 'cancelled' AND quantity >= 2
        GROUP BY city, category ORDER BY city, category"""
    peers = {
        "DuckDB": Command(_duckdb(query), rows="tsv"),
        "Polars": _polars("orders", rows="tsv"),
    }
    return Job("orders", mrclean(arguments), 2, 4, peers)


CLASSIC = {
    "bike": _bike(),
    "weather": _weather(),
    "lines": _lines(),
    "ncdc": _ncdc("ncdc in", 3.5, 8),
    "phone": _phone("phone in", 2.5, 5),
    "ncdc-recipe": _ncdc('run -f "$BENCH/../../cmd/run/recipes/ncdc.recipe" in', 2.5, 4),
    "phone-recipe": _phone(
        "run in --from tsv --no-header --select c1,c3,c4,c5 --dedupe '*' --sort c1,c3,c4,c5", 2, 4
    ),
    "csv": _orders(),
    "ncdc-gzip": _ncdc("ncdc in", 2, 4, gzip_files=1),
    "ncdc-gzip-5000": _ncdc("ncdc in", 2, 4, gzip_files=5000),
}
