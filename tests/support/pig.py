"""A Pig script that joins, groups and orders, with its input. The order of ties does not show."""

import random

SCRIPT = """
visits = LOAD '$input/visits' AS (visitor:chararray, page:int, seconds:long);
users = LOAD '$input/users' AS (name:chararray, country:chararray);

joined = JOIN visits BY visitor LEFT OUTER, users BY name PARALLEL 2;
by_page = GROUP joined BY (country, page) PARALLEL 2;
totals = FOREACH by_page GENERATE FLATTEN(group) AS (country, page), SUM(joined.seconds) AS seconds;
ranked = ORDER totals BY seconds DESC, country, page PARALLEL 2;
STORE ranked INTO '$output/ranked';

by_visitor = GROUP visits BY visitor PARALLEL 2;
longest = FOREACH by_visitor {
  sorted = ORDER visits BY seconds DESC, page;
  first = LIMIT sorted 2;
  GENERATE FLATTEN(first);
};
STORE longest INTO '$output/longest';
"""
#: Pig 0.17's report of tasks needs Jython's jar.
SETTINGS = {"pig.stats.notaskreport": "true"}


def write_input(folder, visits):
    """About 20 bytes for each visit. Some fields are empty, which is null to Pig."""
    chance = random.Random(1)
    names = [f"{chance.choice(['u', 'é', 'ｕ', '😀'])}{number:x}" for number in range(visits // 10 + 1)]
    countries = ["", *(f"c{number}" for number in range(40))]
    folder.mkdir(parents=True)
    with (folder / "users").open("w", encoding="utf-8") as file:
        file.writelines(f"{name}\t{chance.choice(countries)}\n" for name in names[1:])
    with (folder / "visits").open("w", encoding="utf-8") as file:
        for number in range(visits):
            visitor = chance.choice(names) if number % 997 else ""
            page = chance.randrange(visits // 100 + 1) if number % 101 else ""
            file.write(f"{visitor}\t{page}\t{chance.randint(-5, 100_000)}\n")


def read_output(folder):
    """Each relation's parts, joined: ORDER draws the boundaries between its parts from a random sample."""
    return {
        name: b"".join(part.read_bytes() for part in sorted((folder / name).glob("part-*")))
        for name in ("ranked", "longest")
    }
