"""Everyday jobs for `run` and `profile`, each as mrclean and DuckDB spell it."""

import shlex
from dataclasses import replace

from everyday_job import JSON, LINES, compressed, job, profile_job, read, sales
from patterns import EMAIL, SIX_GROUPS, access_log_pattern
from race import Command

_MONTHS = [f"m{month}" for month in range(1, 13)]
_STATUSES = ["cancelled", "delivered", "paid", "shipped"]
_EVENTS = """read_ndjson('in', columns={id: 'BIGINT', "at": 'VARCHAR', kind: 'VARCHAR', "user": '%s',
    tags: 'VARCHAR[]', text: 'VARCHAR', ok: 'BOOLEAN'})"""
_USER = "STRUCT(id BIGINT, name VARCHAR, geo STRUCT(city VARCHAR, lat DOUBLE))"


def _groups(pattern: str, names: list[str]) -> str:
    return f"(SELECT unnest(regexp_extract(line, '{pattern}', {names})) FROM {LINES})"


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
        job(
            "sales",
            "filter",
            """--where 'status == "paid" and quantity >= 2'""",
            f"FROM {sales(quantity='INT')} WHERE status = 'paid' AND quantity >= 2",
        ),
        job(
            "sales",
            "times",
            """--set 'at=format_time(in_zone(at, "UTC"), "%F %T")' --select id,at""",
            f"""SELECT id, strftime("at"::TIMESTAMP, '%Y-%m-%d %H:%M:%S') FROM {sales(at="TIMESTAMPTZ")}""",
        ),
        job(
            "sales",
            "offsets",
            """--where 'at >= "2024-12-28T00:00:00Z"' --select id""",
            f"""SELECT id FROM {sales(at="TIMESTAMPTZ")} WHERE "at" >= '2024-12-28T00:00:00Z'""",
        ),
        job(
            "sales",
            "sort",
            "--sort customer,id",
            f"FROM {sales(id='BIGINT')} ORDER BY customer, id",
        ),
        job("sales", "dedupe-key", "--dedupe id", f"SELECT DISTINCT ON (id) * FROM {sales()}"),
        job("sales", "dedupe-rows", "--dedupe '*'", f"SELECT DISTINCT * FROM {sales()}"),
        job(
            "sales",
            "latest",
            "--sort at:desc,id --dedupe customer",
            f"""SELECT unnest(arg_min(sale, (-epoch("at"::TIMESTAMPTZ), id))) FROM {sales(id="BIGINT")} sale GROUP BY customer""",
        ),
        job(
            "sales",
            "top-per",
            "--sort price:desc,id --top 1 --per customer",
            f"SELECT unnest(arg_min(sale, (-price, id))) FROM {sales(id='BIGINT', price='DECIMAL(8,2)')} sale GROUP BY customer",
        ),
        job(
            "sales",
            "many-keys",
            "--group customer --agg 'count(),sum(quantity),max(price)'",
            f"SELECT customer, count(*), sum(quantity), max(price) FROM {sales(quantity='INT', price='DOUBLE')} GROUP BY customer",
        ),
        job(
            "readings",
            "few-keys",
            "--group station --agg 'a=min(t * 10),b=sum(t * 10)'",
            f"SELECT station, min(t * 10), sum(t * 10) FROM {read(['station', 't'], t='DECIMAL(4,1)')} GROUP BY station",
        ),
        job(
            "sales",
            "window",
            "--window 'n=count(),total=sum(quantity)' --over customer",
            f"SELECT *, count(*) OVER own, sum(quantity) OVER own FROM {sales(quantity='INT')} WINDOW own AS (PARTITION BY customer)",
        ),
        job(
            "months",
            "unpivot",
            "--unpivot 'm*'",
            f"UNPIVOT {read(['id', 'city', *_MONTHS])} ON {', '.join(_MONTHS)}",
        ),
        job(
            "sales",
            "pivot",
            f"--group customer --pivot status={','.join(_STATUSES)} --agg 'max(quantity)'",
            f"PIVOT {sales(quantity='INT')} ON status IN {tuple(_STATUSES)} USING max(quantity) GROUP BY customer",
        ),
        job(
            "sales",
            "median",
            "--group city --agg 'median(price * 100)'",
            f"SELECT city, median((price * 100)::INT) FROM {sales(price='DECIMAL(8,2)')} GROUP BY city",
        ),
        job(
            "sales",
            "distinct",
            "--group city --agg 'count_distinct(customer)'",
            f"SELECT city, count(DISTINCT customer) FROM {sales()} GROUP BY city",
        ),
        job(
            "sales",
            "join-texts",
            """--group customer --agg 'join(id, " ")'""",
            f"SELECT customer, string_agg(id, ' ') FROM {sales()} GROUP BY customer",
        ),
        job(
            "sales",
            "spread",
            "--group status --agg 'a=quantile(quantity, 0.9),b=stddev(quantity)' --set 'b=round(b, 3)'",
            f"SELECT status, quantile_cont(quantity, 0.9), round(stddev(quantity), 3) FROM {sales(quantity='INT')} GROUP BY status",
        ),
        job(
            "sales",
            "add-time",
            """--set 'due=format_time(add_time(in_zone(at, "UTC"), 30, "day"), "%F")' --select id,due""",
            f"""SELECT id, strftime("at"::TIMESTAMP + INTERVAL 30 DAY, '%Y-%m-%d') FROM {sales(at="TIMESTAMPTZ")}""",
        ),
        job(
            "sales",
            "semi-join",
            """--join customers:customer --how semi --with 'where tier == "gold"' """,
            f"""SELECT sale.* FROM {sales()} sale SEMI JOIN
                (FROM {read(["customer", "name", "tier"], "customers")} WHERE tier = 'gold') USING (customer)""",
        ),
        job(
            "events",
            "flatten",
            "--select id,user --flatten",
            f"""SELECT id, "user".id, "user".name, unnest("user".geo) FROM {_EVENTS % _USER}""",
        ),
        job(
            "sales",
            "sha256",
            "--set 'email=sha256(email)'",
            f"SELECT * REPLACE (sha256(email) AS email) FROM {sales()}",
        ),
        job(
            "sales",
            "lookup",
            "--lookup customers:customer",
            f"SELECT sale.*, name, tier FROM {sales()} sale LEFT JOIN {read(['customer', 'name', 'tier'], 'customers')} USING (customer)",
        ),
        job(
            "sales",
            "join-100mb",
            "--join parcels:id",
            f"SELECT sale.*, carrier, tracking, grams FROM {sales()} sale JOIN {read(['id', 'carrier', 'tracking', 'grams'], 'parcels')} USING (id)",
        ),
        job(
            "sales",
            "match",
            r"""--where 'email ~ "^[a-m].*[0-9]7@"' --set 'domain=extract(email, "@(.+)\.")' --select id,domain""",
            rf"SELECT id, regexp_extract(email, '@(.+)\.', 1) FROM {sales()} WHERE regexp_matches(email, '^[a-m].*[0-9]7@')",
        ),
        job(
            "sales",
            "replace",
            r"""--set 'phone=regex_replace(phone, "\D+", "")'""",
            rf"SELECT * REPLACE (regexp_replace(phone, '\D+', '', 'g') AS phone) FROM {sales()}",
        ),
        job(
            "sales",
            "tidy",
            """--set 'product=upper(product)' --set 'size=case(quantity < 2, "one", quantity < 6, "few", "many")' --drop phone""",
            f"""SELECT * EXCLUDE (phone) REPLACE (upper(product) AS product),
                 CASE WHEN quantity < 2 THEN 'one' WHEN quantity < 6 THEN 'few' ELSE 'many' END FROM {sales(quantity="INT")}""",
        ),
        job(
            "sales",
            "schema",
            '--schema "$BENCH/sales.schema.json"',
            f"FROM {sales()} WHERE {_RULES}",
        ),
        job("sales", "zstd", "", f"FROM {sales()}", "(FORMAT csv, HEADER false, COMPRESSION zstd)"),
        job(
            "reviews",
            "quoted",
            "--where 'stars >= 4'",
            f"FROM {read(['id', 'stars', 'author', 'text'], stars='INT')} WHERE stars >= 4",
        ),
        job("reviews", "to-json", "", f"FROM {read(['id', 'stars', 'author', 'text'])}", JSON),
        job(
            "events",
            "json-pick",
            """--where 'kind == "click"' --select user.id,user.geo.city""",
            f"""SELECT "user".id, "user".geo.city FROM {_EVENTS % "STRUCT(id BIGINT, geo STRUCT(city VARCHAR))"} WHERE kind = 'click'""",
        ),
        job(
            "events",
            "json-filter",
            """--where 'kind == "view"'""",
            f"FROM {_EVENTS % _USER} WHERE kind = 'view'",
            JSON,
        ),
        job(
            "events",
            "explode",
            "--explode tag=tags --require tag --select id,tag",
            f"SELECT id, unnest(tags) FROM {_EVENTS % _USER}",
        ),
        job(
            "prose",
            "words",
            """--from lines --explode 'word=extract_all(lower(line), "[a-z]+")' --group word --agg 'count()'""",
            f"SELECT word, count(*) FROM (SELECT unnest(regexp_extract_all(lower(line), '[a-z]+')) AS word FROM {LINES}) GROUP BY word",
        ),
        job(
            "log",
            "log-regex",
            f"--pattern {shlex.quote(SIX_GROUPS)} --where 'status != \"200\"'",
            f"FROM {_groups(SIX_GROUPS, ['ip', 'time', 'method', 'url', 'status', 'bytes'])} WHERE status != '200'",
        ),
        job(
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
    EVERYDAY["zstd"] = compressed(EVERYDAY["zstd"], "zst", "zstd -qdc")
    schema = EVERYDAY["schema"]
    validate = 'cp -s "$PWD/in" in.csv; qsv validate in.csv "$BENCH/sales.jsonschema.json" || test -s in.csv.valid; touch out'
    EVERYDAY["schema"] = replace(schema, slow_peers={"qsv": Command(validate, rows="none")})
    EVERYDAY["profile"] = profile_job("sales")


_adjust()
