"""Seeded, dirty inputs."""

import json
import random


def trips(count):
    """Most are in one city, and many share a bike."""
    dice = random.Random(1)
    lines = [
        "Trips of July",
        "trip\tstart\tend\tbike\tfrom\tto\tcity\tstart_lon\tstart_lat\tend_lon\tend_lat",
    ]
    for trip in range(count):
        city = (
            "北京" if dice.random() < 0.7 else dice.choice(["保定市", "a/b", "_x", "Oslo", "雄安"])
        )
        start = dice.choices([f"7/{dice.randint(1, 31)} 0:45", "2/30 1:00"], [99, 1])[0]
        station = dice.choices(["韩庄村", "NA"], [97, 3])[0]
        lines.append(
            f"{trip}\t{start.replace(' ', '/2017 ')}\t7/31/2017 1:02\t{dice.randrange(300)}\t{station}"
            f"\t县政府\t{city}\t115.{dice.randrange(9999)}\t39.0431\t115.8735\t39.0398"
        )
    return ("\n".join(lines) + "\n").encode()


def orders(count, seed=2):
    """Most line ends lie within quotes, and are followed by what looks like a row."""
    dice = random.Random(seed)
    lines = ["id,customer,shop,amount,note"]
    for _ in range(count):
        note = dice.choice(
            ['"a\r\n1,2,s1,4,x\n5,6,s2,7,""y""\n"', '"\n\n,"', '5" pipe', "北京", ""]
        )
        amount = dice.choices([f"{dice.randrange(50)}.5", "NA", "lots", "1,2"], [96, 2, 1, 1])[0]
        customer = dice.randrange(count // 3)
        lines.append(f"{dice.randrange(count)},{customer},s{customer % 7},{amount},{note}")
    return ("\r\n".join(lines) + "\r\n").encode()


def weather(count):
    dice = random.Random(3)
    return [
        json.dumps(
            {
                "date": f" 2020.9.{dice.randint(1, 30)}",
                "temp": f" 17-{dice.randint(20, 29)}",
                "city": f"城{dice.randrange(100)}",
                "weather": " 多云",
                "wind": "北风, 3级",
            },
            ensure_ascii=False,
        )
        for _ in range(count)
    ]


def lines(count):
    """With every kind of line end, and a line that is longer than a split."""
    dice = random.Random(4)
    kinds = [b"", b" led by a space", b"\xff\x00 not text", "北京".encode(), b"\tkept"]
    parts = [
        dice.choice(kinds) + (b"%d" % n if n % 2 else b"") + dice.choice([b"\n", b"\r\n", b"\r"])
        for n in range(count)
    ]
    parts[count // 2] = b"x" * 700_000 + b"\n"
    return b"\xef\xbb\xbf" + b"".join(parts) + b"no end"
