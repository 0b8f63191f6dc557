"""Everyday jobs for `run` and `profile`, each as mrclean, DuckDB and Polars spell it.

A peer reads as text what it only copies, and may write its rows in any order unless they are sorted.
"""

import shlex
from dataclasses import replace

from inputs import TABLES
from jobs import Job
from patterns import EMAIL, SIX_GROUPS, access_log_pattern
from race import Command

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
_MONTHS = [f"m{month}" for month in range(1, 13)]
_STATUSES = ["cancelled", "delivered", "paid", "shipped"]
_CSV = "(FORMAT csv, HEADER false)"
_JSON = "(FORMAT json)"


def _read(names: list[str], source: str = "in", **types: str) -> str:
    columns = ", ".join(f"'{name}': '{types.get(name, 'VARCHAR')}'" for name in names)
    return f"read_csv('{source}', auto_detect=false, header=true, quote='\"', escape='\"', columns={{{columns}}})"


def _sales(**types: str) -> str:
    return _read(_SALES, "in", **types)


_LINES = "read_csv('in', auto_detect=false, header=false, quote='', escape='', delim='\x01', columns={line: 'VARCHAR'})"
_EVENTS = """read_ndjson('in', columns={id: 'BIGINT', "at": 'VARCHAR', kind: 'VARCHAR', "user": '%s',
    tags: 'VARCHAR[]', text: 'VARCHAR', ok: 'BOOLEAN'})"""
_USER = "STRUCT(id BIGINT, name VARCHAR, geo STRUCT(city VARCHAR, lat DOUBLE))"


def _groups(pattern: str, names: list[str]) -> str:
    return f"(SELECT unnest(regexp_extract(line, '{pattern}', {names})) FROM {_LINES})"


def _job(kind: str, name: str, arguments: str, query: str, sink: str = _CSV) -> tuple[str, Job]:
    to = "jsonl" if sink == _JSON else "csv"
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
    return name, Job(kind, ours, 2, 3, peers, is_everyday=True)


_ACCESS_LOG = [
    "ip",
    "user",
    "time",
    "zone",
    "method",
    "url",
    "protocol",
    "status",
    "bytes",
    "referrer",
    "agent",
]
_RULES = f"""try_cast(id AS BIGINT) >= 1 AND try_cast("at" AS TIMESTAMPTZ) IS NOT NULL
    AND regexp_full_match(customer, 'C[0-9]{{6}}') AND regexp_full_match(email, '{EMAIL}')
    AND length(phone) >= 12 AND city IS NOT NULL AND length(product) <= 20
    AND status IN ('delivered', 'shipped', 'paid', 'cancelled') AND try_cast(quantity AS BIGINT) BETWEEN 1 AND 11
    AND try_cast(price AS DOUBLE) BETWEEN 0.01 AND 5000"""

EVERYDAY = dict(
    [
        _job(
            "sales",
            "filter",
            """--where 'status == "paid" and quantity >= 2'""",
            f"FROM {_sales(quantity='INT')} WHERE status = 'paid' AND quantity >= 2",
        ),
        _job(
            "sales",
            "times",
            """--set 'at=format_time(in_zone(at, "UTC"), "%F %T")' --select id,at""",
            f"""SELECT id, strftime("at"::TIMESTAMP, '%Y-%m-%d %H:%M:%S') FROM {_sales(at="TIMESTAMPTZ")}""",
        ),
        _job(
            "sales",
            "offsets",
            """--where 'at >= "2024-12-28T00:00:00Z"' --select id""",
            f"""SELECT id FROM {_sales(at="TIMESTAMPTZ")} WHERE "at" >= '2024-12-28T00:00:00Z'""",
        ),
        _job(
            "sales",
            "sort",
            "--sort customer,id",
            f"FROM {_sales(id='BIGINT')} ORDER BY customer, id",
        ),
        _job("sales", "dedupe-key", "--dedupe id", f"SELECT DISTINCT ON (id) * FROM {_sales()}"),
        _job("sales", "dedupe-rows", "--dedupe '*'", f"SELECT DISTINCT * FROM {_sales()}"),
        _job(
            "sales",
            "latest",
            "--sort at:desc,id --dedupe customer",
            f"""SELECT unnest(arg_min(sale, (-epoch("at"::TIMESTAMPTZ), id))) FROM {_sales(id="BIGINT")} sale GROUP BY customer""",
        ),
        _job(
            "sales",
            "top-per",
            "--sort price:desc,id --top 1 --per customer",
            f"SELECT unnest(arg_min(sale, (-price, id))) FROM {_sales(id='BIGINT', price='DECIMAL(8,2)')} sale GROUP BY customer",
        ),
        _job(
            "sales",
            "many-keys",
            "--group customer --agg 'count(),sum(quantity),max(price)'",
            f"SELECT customer, count(*), sum(quantity), max(price) FROM {_sales(quantity='INT', price='DOUBLE')} GROUP BY customer",
        ),
        _job(
            "readings",
            "few-keys",
            "--group station --agg 'a=min(t * 10),b=sum(t * 10)'",
            f"SELECT station, min(t * 10), sum(t * 10) FROM {_read(['station', 't'], t='DECIMAL(4,1)')} GROUP BY station",
        ),
        _job(
            "sales",
            "window",
            "--window 'n=count(),total=sum(quantity)' --over customer",
            f"SELECT *, count(*) OVER own, sum(quantity) OVER own FROM {_sales(quantity='INT')} WINDOW own AS (PARTITION BY customer)",
        ),
        _job(
            "months",
            "unpivot",
            "--unpivot 'm*'",
            f"UNPIVOT {_read(['id', 'city', *_MONTHS])} ON {', '.join(_MONTHS)}",
        ),
        _job(
            "sales",
            "pivot",
            f"--group customer --pivot status={','.join(_STATUSES)} --agg 'max(quantity)'",
            f"PIVOT {_sales(quantity='INT')} ON status IN {tuple(_STATUSES)} USING max(quantity) GROUP BY customer",
        ),
        _job(
            "sales",
            "median",
            "--group city --agg 'median(price * 100)'",
            f"SELECT city, median((price * 100)::INT) FROM {_sales(price='DECIMAL(8,2)')} GROUP BY city",
        ),
        _job(
            "sales",
            "distinct",
            "--group city --agg 'count_distinct(customer)'",
            f"SELECT city, count(DISTINCT customer) FROM {_sales()} GROUP BY city",
        ),
        _job(
            "sales",
            "join-texts",
            """--group customer --agg 'join(id, " ")'""",
            f"SELECT customer, string_agg(id, ' ') FROM {_sales()} GROUP BY customer",
        ),
        _job(
            "sales",
            "sha256",
            "--set 'email=sha256(email)'",
            f"SELECT * REPLACE (sha256(email) AS email) FROM {_sales()}",
        ),
        _job(
            "sales",
            "lookup",
            "--lookup customers:customer",
            f"SELECT sale.*, name, tier FROM {_sales()} sale LEFT JOIN {_read(['customer', 'name', 'tier'], 'customers')} USING (customer)",
        ),
        _job(
            "sales",
            "join-100mb",
            "--join parcels:id",
            f"SELECT sale.*, carrier, tracking, grams FROM {_sales()} sale JOIN {_read(['id', 'carrier', 'tracking', 'grams'], 'parcels')} USING (id)",
        ),
        _job(
            "sales",
            "match",
            r"""--where 'email ~ "^[a-m].*[0-9]7@"' --set 'domain=extract(email, "@(.+)\.")' --select id,domain""",
            rf"SELECT id, regexp_extract(email, '@(.+)\.', 1) FROM {_sales()} WHERE regexp_matches(email, '^[a-m].*[0-9]7@')",
        ),
        _job(
            "sales",
            "replace",
            r"""--set 'phone=regex_replace(phone, "\D+", "")'""",
            rf"SELECT * REPLACE (regexp_replace(phone, '\D+', '', 'g') AS phone) FROM {_sales()}",
        ),
        _job(
            "sales",
            "tidy",
            """--set 'product=upper(product)' --set 'size=case(quantity < 2, "one", quantity < 6, "few", "many")' --drop phone""",
            f"""SELECT * EXCLUDE (phone) REPLACE (upper(product) AS product),
                 CASE WHEN quantity < 2 THEN 'one' WHEN quantity < 6 THEN 'few' ELSE 'many' END FROM {_sales(quantity="INT")}""",
        ),
        _job(
            "sales",
            "schema",
            '--schema "$BENCH/sales.schema.json"',
            f"FROM {_sales()} WHERE {_RULES}",
        ),
        _job(
            "sales", "zstd", "", f"FROM {_sales()}", "(FORMAT csv, HEADER false, COMPRESSION zstd)"
        ),
        _job(
            "reviews",
            "quoted",
            "--where 'stars >= 4'",
            f"FROM {_read(['id', 'stars', 'author', 'text'], stars='INT')} WHERE stars >= 4",
        ),
        _job("reviews", "to-json", "", f"FROM {_read(['id', 'stars', 'author', 'text'])}", _JSON),
        _job(
            "events",
            "json-pick",
            """--where 'kind == "click"' --select user.id,user.geo.city""",
            f"""SELECT "user".id, "user".geo.city FROM {_EVENTS % "STRUCT(id BIGINT, geo STRUCT(city VARCHAR))"} WHERE kind = 'click'""",
        ),
        _job(
            "events",
            "json-filter",
            """--where 'kind == "view"'""",
            f"FROM {_EVENTS % _USER} WHERE kind = 'view'",
            _JSON,
        ),
        _job(
            "events",
            "explode",
            "--explode tag=tags --require tag --select id,tag",
            f"SELECT id, unnest(tags) FROM {_EVENTS % _USER}",
        ),
        _job(
            "prose",
            "words",
            """--from lines --explode 'word=extract_all(lower(line), "[a-z]+")' --group word --agg 'count()'""",
            f"SELECT word, count(*) FROM (SELECT unnest(regexp_extract_all(lower(line), '[a-z]+')) AS word FROM {_LINES}) GROUP BY word",
        ),
        _job(
            "log",
            "log-regex",
            f"--pattern {shlex.quote(SIX_GROUPS)} --where 'status != \"200\"'",
            f"FROM {_groups(SIX_GROUPS, ['ip', 'time', 'method', 'url', 'status', 'bytes'])} WHERE status != '200'",
        ),
        _job(
            "log",
            "access-log",
            "-f access-log",
            f"SELECT * REPLACE (strptime(time, '%d/%b/%Y:%H:%M:%S') AS time) FROM {_groups(access_log_pattern(), _ACCESS_LOG)}",
        ),
    ]
)


def _adjust() -> None:
    """The jobs that differ from the pattern above."""
    EVERYDAY["access-log"] = replace(EVERYDAY["access-log"], least=3, aim=5)
    # DuckDB joins a group's texts in any order, unless it pays for a sort.
    joined = EVERYDAY["join-texts"]
    any_order = replace(joined.peers["DuckDB"], rows="words")
    EVERYDAY["join-texts"] = replace(joined, peers=joined.peers | {"DuckDB": any_order})
    unpack = "zstd -qdc out >text; mv text out"
    zstd = EVERYDAY["zstd"]
    ours = Command(f"{zstd.mrclean.text}.zst", then=f"mv out.zst out; {unpack}")
    EVERYDAY["zstd"] = replace(
        zstd,
        mrclean=ours,
        peers={name: replace(each, then=unpack) for name, each in zstd.peers.items()},
    )
    schema = EVERYDAY["schema"]
    validate = 'cp -s "$PWD/in" in.csv; qsv validate in.csv "$BENCH/sales.jsonschema.json" || test -s in.csv.valid; touch out'
    EVERYDAY["schema"] = replace(schema, slow_peers={"qsv": Command(validate, rows="none")})
    summarize = "duckdb -no-init -c \"SUMMARIZE FROM read_csv('in')\" >out"
    EVERYDAY["profile"] = Job(
        "sales",
        Command('"$MRCLEAN" profile in -o out'),
        2,
        3,
        {"DuckDB": Command(summarize, rows="none")},
        is_everyday=True,
    )


_adjust()
