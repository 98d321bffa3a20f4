import pytest

from hanfill.charsets import charset, commonness, is_han


@pytest.mark.parametrize(("name", "size"), [("tgh", 8105), ("joyo", 2136), ("iicore", 9810)])
def test_a_listed_set_has_the_size_of_its_standard(name, size):
    assert len(set(filter(is_han, charset(name)))) == len(charset(name)) == size


def test_the_general_standard_table_keeps_its_own_order():
    assert charset("tgh").startswith("一乙二十")
    assert charset("tgh")[3499:3501] == "矗乂"  # where the second level starts


def test_joyo_has_the_official_forms():
    assert set("𠮟剝塡頰") <= set(charset("joyo"))
    assert not set("叱剥填頬") & set(charset("joyo"))


def test_everyday_characters_are_commoner():
    assert commonness("水") == 6 > commonness("语") > commonness("鼗") == commonness("A") == 0
