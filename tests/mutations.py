"""Seeded damage to the sample fonts and lists. Run by test_mutations.py as a process of its own, with limited memory.

python mutations.py FOLDER FIRST_SEED LAST_SEED
"""

import faulthandler
import json
import logging
import random
import re
import resource
import shutil
import sys
import traceback
import warnings
from collections import Counter
from io import BytesIO
from pathlib import Path

from fontTools.ttLib import TTFont

import hanfill
import sample_formats as formats
from hanfill.fonts import open_font

MOST_BYTES, MOST_SECONDS = 3 * 2**30, 60
ENGINE_EVERY = 125  # most of the risk is in reading and writing, and the engine takes a second to start
LISTS = {
    "text.txt": "\ufeff字表\r\n1. 清，沐\U000e0100\r\n".encode(),
    "codes.txt": "To do\r\nU+6E05 清\r\n0x6C90, 4E00-4E0F # more\n&#27704; \\u{20BB7} U+4E1? 845B E0100".encode(),
}
SHARES = {"font.ttf": 300, "font.otf": 150, "cid.otf": 150, "font.ttc": 50, "font.woff": 40, "font.woff2": 20}
SHARES |= {"font.ufo": 40, "font.ufoz": 20, "font.glyphs": 30, "two.glyphs": 15, "font.sfd": 5}
SHARES |= {"text.txt": 40, "codes.txt": 140}
_WORDS = b"\0\0", b"\xff\xff", b"\x7f\xff", b"\x80\0", b"\0\1", b"\xff\xff\xff\xff"
_NUMBERS = b"0", b"-1", b"1e999", b"nan", b"99999999999", b"0.5", b"", b"x"


def mutated(data, chance, is_text):
    data = bytearray(data)
    regions = [range(len(data)), range(min(len(data), 400))]
    if data[:4] in (b"\0\1\0\0", b"OTTO"):  # or nearly every change would fall in the outlines
        tables = TTFont(BytesIO(data)).reader.tables.values()
        regions += (range(table.offset, table.offset + min(table.length, 300)) for table in tables)
    for _ in range(chance.choice((1, 1, 2, 5))):
        at, kind = chance.choice(chance.choice(regions)), chance.random()
        if kind < 0.04:
            del data[at:]
        elif kind < 0.12:
            data[at : at + chance.randrange(40)] = data[at // 2 : at // 2 + chance.randrange(40)]
        elif kind < 0.6 and is_text and (number := re.compile(rb"\d+").search(data, at)):
            data[slice(*number.span())] = chance.choice(_NUMBERS)
        elif kind < 0.5:
            word = chance.choice(_WORDS)
            data[at : at + len(word)] = word
        else:
            data[at : at + 1] = bytes([chance.randrange(32, 127) if is_text else chance.randrange(256)])
    return bytes(data)


def damage(original, path, chance):
    if original.is_dir():
        shutil.copytree(original, path)
        files = sorted(file for file in path.rglob("*") if file.is_file())
        original = path = chance.choice([file for file in files if file.suffix == ".plist"] * 4 + files)
    is_text = original.suffix in (".txt", ".glyphs", ".sfd", ".glif", ".plist")
    path.write_bytes(mutated(original.read_bytes(), chance, is_text))


def use(path, output, with_engine):
    if path.name in LISTS:
        hanfill.select(**{"text_files" if path.name == "text.txt" else "unicodes_files": [path]})
    elif with_engine:
        hanfill.fill(path, "沐", output, options=hanfill.Options(jobs=1))
    else:
        font = open_font(path)
        donors = [char for char, outline in font.drawn.items() if outline][:2]
        writer = font.writer("沐𠮷")
        for char in "沐𠮷":
            writer.add(formats.made(char, *donors))
        writer.save(output)


def main(folder, first, last):
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    logging.disable()
    warnings.simplefilter("ignore")
    names = [name for name in SHARES if not name.endswith(".sfd") or shutil.which("fontforge")]
    for name in names:
        (folder / name).write_bytes(LISTS[name]) if name in LISTS else formats.build(name, folder)
    outcomes = Counter()
    for seed in range(first, last + 1):
        chance, scratch = random.Random(seed), folder / str(seed)
        (name,) = chance.choices(names, [SHARES[name] for name in names])
        scratch.mkdir()
        damage(folder / name, scratch / name, chance)
        output = scratch / f"out-{name}"
        faulthandler.dump_traceback_later(MOST_SECONDS, exit=True)
        try:
            use(scratch / name, output, seed % ENGINE_EVERY == 0)
            outcomes["used"] += 1
        except hanfill.InputError as error:
            outcomes["refused" if "\n" not in str(error) and not output.exists() else f"untidy {seed}"] += 1
        except Exception:
            outcomes[f"crashed {seed}"] += 1
            print(f"seed {seed}, {name}:", traceback.format_exc(-3), file=sys.stderr)
        shutil.rmtree(scratch)
    print(json.dumps(outcomes))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
