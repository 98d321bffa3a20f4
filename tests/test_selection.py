import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hanfill import InputError, charset, select
from hanfill.charsets import is_han


@pytest.mark.parametrize(
    ("name", "size", "first"),
    [
        ("gb2312", 6763, "啊"),
        ("gbk", 20923, "丂"),
        ("big5", 13063, "兙"),
        ("jisx0208", 6356, "仝"),
        ("ksx1001", 4888, "伽"),
    ],
)
def test_a_charset_has_the_han_of_its_standard(name, size, first):
    assert len(set(charset(name))) == len(charset(name)) == size
    assert charset(name)[0] == first


def test_compatibility_ideographs_are_not_normalised():
    assert sum("\uf900" <= char <= "\ufaff" for char in select(charsets=["ksx1001"])) == 268
    assert select(texts=["\uf900"]) == "\uf900"


def test_only_ideographs_are_han():
    assert all(map(is_han, "一㐀𠮷\U00030000\ufa0e"))
    assert not any(map(is_han, ["A", "あ", "한", "。", "々", "\u2f00", "\u31c0", "\ufa6e", "", "一二"]))


def test_selectors_add_up_in_code_point_order(tmp_path):
    (tmp_path / "text").write_text("永 U+4E09", "utf-8")
    (tmp_path / "codes").write_text("20BB7", "utf-8")
    chosen = select(
        texts=["清, a", "二清"], text_files=[tmp_path / "text"], unicodes=["4E00"], unicodes_files=[tmp_path / "codes"]
    )
    assert chosen == "一二永清𠮷"


@pytest.mark.parametrize(
    "listed",
    [
        "4E00,4E01,4E02,6C38",
        "U+4E00-4E02 U+6C38",
        "U+4E00 - U+4E02; u+6c38.",
        "4e00..4e02\r\n6c38\r\n",
        "0x4E00–0x4E02，0x6C38",
        "uni4E00 uni4E01 u4E02 /uni6C38",
        r"\u4e00\u4e01\u{4e02}\U00006C38",
        "U+4E00U+4E01U+4E02U+6C38",
        "&#x4E00;&#x4E01;&#19970;&#27704;",
        '["U+4E00", "U+4E01", "U+4E02", "<U+6C38>"]',
        "\ufeff# wanted 4E09\n\n4E00-4E02 # and not 4E09\n6C38\n6C38",
        "Characters to add in 2025\n码位,字\nU+4E00-4E02\nU+6C38,永\n",
        "- 4E00-4E02\n* 6C38",
        "Unicode\n0041\n4E00-4E02\n6C38",
    ],
)
def test_code_points_in_the_usual_spellings(listed, tmp_path):
    (tmp_path / "list").write_bytes(listed.encode())
    assert select(unicodes=[listed]) == select(unicodes_files=[tmp_path / "list"]) == "一丁丂永"


def test_wide_ranges():
    assert select(unicodes=["U+4E0?"]) == select(unicodes=["4E00-4E0F"])
    assert set(charset("gbk")) < set(select(unicodes=["0-FFFF"]))


@pytest.mark.parametrize(
    ("listed", "message"),
    [
        ("4E00\n4E0G", "line 2: '4E0G' is not a code point"),
        ("U+4E0G\n4E00", "line 1: 'U\\+4E0G' is not a code point"),
        ("4E00\n4.00E+01", "line 2: .* is not a code point"),
        ("永", "use --text"),
        ("U+6C38 水", "use --text"),
        ("4E05-4E00", "runs backwards"),
        ("4E00-FFFFFFFF", "beyond Unicode"),
        (r"\uD842\uDFB7", "surrogate pair"),
        ("19968 20013 25991 27704", "decimal or hexadecimal"),
        ("41-5A", "no Han"),
        ("", "no Han"),
    ],
)
def test_a_bad_list_of_code_points_is_explained(listed, message):
    with pytest.raises(InputError, match=message):
        select(unicodes=[listed])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*"Uu+-.,;&#x\\{}? \n永09Ef", "4E00", "uni", "0x", "&#", "٣", "ı"])).map("".join))
def test_any_list_gives_han_or_an_explanation(listed):
    try:
        chosen = select(unicodes=[listed])
    except InputError as error:
        assert "--unicodes" in str(error) or "no Han" in str(error)
    else:
        assert chosen and all(map(is_han, chosen))


def test_text_as_people_save_it(tmp_path):
    path = tmp_path / "字 表.txt"
    path.write_bytes("\ufeffTo do:\r\n1. 清，永\r\n2. 清\U000e0100\r\n".encode())
    assert select(text_files=[path]) == "永清" + "清\U000e0100"


@pytest.mark.parametrize("encoding", ["gb18030", "big5", "utf-16"])
def test_another_encoding_must_be_named(encoding, tmp_path):
    path = tmp_path / "list.txt"
    path.write_text("清永", encoding)
    with pytest.raises(InputError, match=r"list\.txt is not UTF-8.*--encoding"):
        select(text_files=[path])
    assert select(text_files=[path], encoding=encoding) == "永清"


def test_bad_selectors_are_explained(tmp_path):
    (tmp_path / "list").write_text("永", "utf-8")
    for selectors, message in [
        ({"text_files": [tmp_path / "absent"]}, "cannot read .*absent"),
        ({"text_files": [tmp_path / "list"], "encoding": "chinese-ish"}, "not a known text encoding"),
        ({"charsets": ["ascii"]}, "choose from gb2312"),
        ({"texts": ["永\udcd3"]}, "terminal's encoding"),
    ]:
        with pytest.raises(InputError, match=message):
            select(**selectors)
