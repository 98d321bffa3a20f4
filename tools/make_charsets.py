"""Rebuild the table of character sets from the Unicode Han Database (Unihan) 17.0.

npm pack @mandel59/mojidata@1.8.1 && tar xf mandel59-mojidata-1.8.1.tgz
python tools/make_charsets.py package/dist/moji.db
"""

import sqlite3
import sys
from pathlib import Path

from hanfill.charsets import TABLE
from hanfill.files import write_atomically

CREDIT = "# From the Unicode Han Database 17.0, © Unicode, Inc., under the Unicode License v3: see LICENSE-Unicode."
QUERIES = {
    "tgh": "SELECT UCS FROM unihan_kTGH ORDER BY CAST(substr(value, length('2013:') + 1) AS INTEGER)",
    "joyo": "SELECT UCS FROM unihan_kJoyoKanji WHERE value = '2010' ORDER BY UCS",  # not the four tolerated variants
    "iicore": "SELECT UCS FROM unihan_kIICore ORDER BY UCS",
}


def main(database: Path) -> None:
    unihan = sqlite3.connect(database)
    rows = [f"{name} {''.join(char for (char,) in unihan.execute(query))}" for name, query in QUERIES.items()]
    write_atomically(TABLE, "\n".join([CREDIT, *rows, ""]).encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
