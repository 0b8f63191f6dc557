"""Seeded clean columns of many kinds, and the dirt that can be planted in them."""

import csv
import io
import string
import uuid
from datetime import date, datetime, timedelta

FIRST = """Ann Anna Anne Maria Marta Mario Marie Mark Marc John Joan Jon Sara Sarah Karl Carl Eric Erik Erika Lena
Lina Nina Tina Nora Dora Jane Janet June Jose Sofia Sonia Peter Petra Paul Paula Laura Lara Daniel
Daniela Julia Julie Julian Steven Stephen Helen Helena Andre Andrea Andres Alan Allan Brian Bryan Megan
Meghan Simon Simone Oliver Olivia Victor Viktor Robert Roberto Teresa Theresa""".split()
LAST = "Smith Lee Müller O'Neil Garcia Chen Patel Novak Silva Jones Brown Kim Rossi Haddad".split()
CITIES = ["Santiago", "Nairobi", "São Paulo", "New York", "Hanoi", "Oslo", "Melbourne", "Toronto"]
WORDS = "the a of red box was late very good bad and not fits well broke after two days".split()
HOSPITALS = ["Northern General Hospital", "Saint Brigid Medical Centre", "Riverside Infirmary"]
ADDRESSES = ["12 Harbour Road", "1720 University Avenue", "48 East Station Street"]
MEASURES = ["CARD-INF-1", "CARD-INF-2", "SURG-VTE-1"]
CHINESE = "北京 上海 广州 深圳 杭州 成都 南京 南宁 西安 西宁".split()


def zipf(dice, values):
    return dice.choices(values, [1 / (i + 1) ** 1.2 for i in range(len(values))])[0]


def moment(dice):
    return datetime(2020, 1, 1) + timedelta(seconds=dice.randrange(10**8))


def digits(dice, count):
    return "".join(dice.choices(string.digits, k=count))


# Each takes the dice and the row's number.
CLEAN = {
    "customer_id": lambda d, i: d.randint(1, 20000),
    "order_no": lambda d, i: f"A{1000 + i}",
    "user": lambda d, i: f"user{i}",
    "uuid": lambda d, i: uuid.UUID(int=d.getrandbits(128)),
    "token": lambda d, i: "".join(d.choices(string.ascii_letters + string.digits, k=4)),
    "sku": lambda d, i: f"{d.choice(['AB', 'CD', 'XY'])}-{digits(d, 4)}",
    "zip": lambda d, i: digits(d, 5),
    "first": lambda d, i: zipf(d, FIRST),
    "name": lambda d, i: f"{zipf(d, FIRST)} {zipf(d, LAST)}",
    "email": lambda d, i: f"{d.choice(FIRST[:9]).lower()}{i}@example.org",
    "city": lambda d, i: d.choice(CITIES),
    "城市": lambda d, i: zipf(d, CHINESE),
    "地址": lambda d, i: f"{d.choice(CHINESE)}路{d.randint(1, 300)}号",
    "street": lambda d, i: f"{d.randint(1, 999)} {d.choice(LAST)} St",
    "review": lambda d, i: (
        " ".join(d.choices(WORDS, k=d.randint(3, 20))).capitalize() + d.choice(".!")
    ),
    "grade": lambda d, i: d.choice(["A", "A-", "A+", "B", "B-", "B+", "C"]),
    "language": lambda d, i: d.choice(["C", "C++", "C#", "Go"]),
    "method": lambda d, i: d.choices(
        ["GET", "POST", "PUT", "HEAD", "DELETE"], [96, 2, 1, 0.5, 0.5]
    )[0],
    "status": lambda d, i: d.choices([200, 301, 304, 404, 500], [85, 3, 7, 4, 1])[0],
    "seat": lambda d, i: f"{d.randint(1, 40)}{d.choice('ABCDEFGK')}",
    "ip": lambda d, i: ".".join(str(d.randint(1, 254)) for _ in range(4)),
    "phone": lambda d, i: f"555-{digits(d, 3)}-{digits(d, 4)}",
    "version": lambda d, i: f"{d.randint(1, 3)}.{d.randint(0, 12)}.{d.randint(0, 9)}",
    "age": lambda d, i: d.randint(18, 80),
    "height": lambda d, i: round(d.gauss(170, 9), 1),
    "amount": lambda d, i: f"{d.lognormvariate(3, 1.5):.2f}",
    "cents": lambda d, i: round(d.lognormvariate(8, 1)),
    "wealth": lambda d, i: round(1000 * d.paretovariate(1.1)),
    "wait": lambda d, i: round(d.expovariate(0.1)),
    "quantity": lambda d, i: zipf(d, [1, 2, 3, 4, 5, 6, 10, 12]),
    "price": lambda d, i: d.choice([9, 19, 29, 49, 99]),
    "change": lambda d, i: round(d.gauss(0, 3)),
    "label": lambda d, i: d.choice([-1, 1]),
    "score": lambda d, i: d.randint(0, 99),
    "day": lambda d, i: moment(d).date(),
    "born": lambda d, i: date(1950, 1, 1) + timedelta(days=d.randrange(20000)),
    "at": lambda d, i: f"{moment(d):%Y-%m-%dT%H:%M:%S}{d.choice(['Z', '+02:00'])}",
    "us_day": lambda d, i: f"{d.randint(1, 12)}/{13 if i == 0 else d.randint(1, 28)}/2024",
    "clock": lambda d, i: f"{d.randint(0, 23)}:{d.randint(0, 59):02}",
    "member": lambda d, i: d.choice(["Yes", "No"]),
    "hospital": lambda d, i: d.choice(HOSPITALS),
    "address": lambda d, i: d.choice(ADDRESSES) if i % 9 else f"{100 + i} Harbour Road",
    "measure": lambda d, i: d.choice(MEASURES) if i % 9 else f"CARD-INF-{i + 3}",
    "route": lambda d, i: " to ".join(d.sample(CITIES, 2)),
    "term": lambda d, i: f"GO:{digits(d, 7)}",
    "link": lambda d, i: f"https://example.org/?page={i}",
    "gene": lambda d, i: f"rs{d.randint(1000, 10**8)}",
    "subject": lambda d, i: f"{100 + i // 4}{'a' if i % 25 == 3 else ''}",
    "ticket": lambda d, i: d.choice([i + 100] * 60 + [3100000 + i] + [f"PC {i}"] * 20),
    "rank": lambda d, i: i + (i % 25 != 3),
    "seen": lambda d, i: f"{moment(d):{'%F' if i % 2 else '%FT%R'}}",
    "sparse": lambda d, i: d.choice(["", "NA", "yes"]),
}


def clean_rows(dice, count, names=tuple(CLEAN)):
    return [
        {"id": str(i + 1)} | {name: str(CLEAN[name](dice, i)) for name in names}
        for i in range(count)
    ]


def as_csv(rows, separator=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], delimiter=separator, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def plant(dice, rows, column, spoil, count):
    places = sorted(dice.sample(range(1, len(rows)), count) if count < len(rows) else range(count))
    for place in places:
        rows[place][column] = spoil(rows[place][column])
    return places


def day_as(pattern):
    return lambda text: date.fromisoformat(text).strftime(pattern)


# The finding's kind and column, what becomes of a value, in how many rows, and whether its mend is live.
DIRT = [
    ("repeated-key", "id", lambda _: "1", 2, False),
    ("repeated-key", "order_no", lambda _: "A1000", 1, False),
    ("repeated-key", "uuid", lambda _: str(uuid.UUID(int=7)), 3, False),
    ("variants", "city", str.upper, 9, True),
    ("variants", "city", lambda _: "New  York", 2, True),
    ("variants", "city", lambda _: "NewYork", 2, False),
    ("variants", "city", lambda _: "York, New", 2, False),
    ("variants", "hospital", lambda _: "Nothern Genral Hospitel", 1, False),
    ("variants", "address", lambda _: "1720 Univercity Avenu", 1, False),
    ("variants", "address", lambda _: "17x0 University Avenue", 1, False),
    ("variants", "measure", lambda _: "SURG-VXE-1", 1, False),
    ("mojibake", "city", lambda _: "São Paulo".encode().decode("cp1252"), 5, False),
    ("synonyms", "member", lambda text: text[0], 20, False),
    ("serial-dates", "day", lambda _: "44321", 4, False),
    ("affix", "city", lambda text: f"Lives in: {text}", 600, False),
    ("empty", "city", lambda _: "", 600, False),
    ("misfits", "height", lambda _: "6'2\"", 3, False),
    ("misfits", "zip", lambda text: f"{text[:2]}x{text[3:]}", 3, False),
    ("variants", "city", lambda text: text + ".", 3, False),
    ("variants", "city", lambda _: "Sao Paulo", 4, False),
    ("variants", "city", lambda _: "Melborune", 1, False),
    ("placeholder", "age", lambda _: "-1", 40, False),
    ("placeholder", "age", lambda _: "999", 5, False),
    ("placeholder", "height", lambda _: "?", 5, True),
    ("placeholder", "city", lambda _: "-1", 400, False),
    ("placeholder", "city", lambda _: "Unknown", 7, False),
    ("placeholder", "day", lambda _: "1900-01-01", 6, False),
    ("outliers", "age", lambda _: "150", 2, False),
    ("outliers", "height", lambda _: "1.72", 1, False),
    ("outliers", "day", lambda _: "2202-03-04", 1, False),
    ("shapes", "phone", lambda text: f"({text[:3]}) {text[4:]}", 200, False),
    ("shapes", "sku", lambda text: text.replace("-", ""), 3, False),
    ("shapes", "email", lambda text: text.replace("@", " at "), 2, False),
    ("units", "amount", lambda text: f"${float(text):,.2f}", 600, True),
    ("units", "height", lambda text: f"{text} cm", 50, False),
    ("units", "score", lambda text: f"{text}%", 600, False),
    ("mixed-times", "day", day_as("%d %b %Y"), 30, True),
    ("mixed-times", "day", day_as("%d/%m/%Y"), 100, True),
    ("invisible", "city", lambda text: text + "\u00a0", 3, True),
    ("invisible", "name", lambda text: text.replace(" ", "\u200b "), 2, False),
    ("invisible", "review", lambda text: "a\x07" + text, 1, False),
    ("spaces", "grade", lambda text: f" {text}", 4, True),
]
