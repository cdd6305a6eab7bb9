import pytest

FRENCH = ["Les élèves étaient très âgés", "déjà vu à la crèche"]


@pytest.mark.parametrize(
    ("encoding", "cells"),
    [
        *((x, FRENCH) for x in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252")),
        ("cp1252", ["grün", "weiß"]),
        ("gbk", ["青绿色的西瓜", "乌黑的好瓜"]),
        ("cp932", ["東京都", "大阪府"]),
        ("cp1251", ["Зелёный арбуз", "Спелая дыня"]),
        ("cp949", ["맑은 날씨", "흐리고 비"]),
        ("cp950", ["青綠色的西瓜", "烏黑的好瓜"]),
        ("cp1250", ["żółty ciężki", "średnia łódź"]),
        ("cp1254", ["yağmurlu ılık", "güneşli sıcak"]),
        ("cp874", ["ฝนตกหนัก", "แดดออก"]),
    ],
)
def test_encoding_is_detected(read_content, reference_frame, get_codes, encoding, cells):
    text = reference_frame.assign(color=cells * 15).to_csv(index=False)
    table = read_content(text.encode(encoding))
    assert table.frame["color"].to_list()[:2] == cells
    assert list(table.frame) == list(reference_frame)
    assert ("legacy_encoding" in get_codes(table)) != encoding.startswith("utf")


def test_encoding_is_detected_from_the_end_of_a_large_file(read_content, lines):
    text = "\n".join([*lines, *lines[1:] * 2_000, "1,2,Спелая сладкая дыня,cat"])
    assert read_content(text.encode("cp1251")).frame["color"].iloc[-1] == "Спелая сладкая дыня"


def test_encoding_can_be_set(read_content):
    table = read_content("x,kind\n1,ąžuolas\n2,b\n".encode("cp1257"), encoding="cp1257")
    assert (table.encoding, table.frame["kind"][0]) == ("cp1257", "ąžuolas")


@pytest.mark.parametrize(
    ("encoding", "code"), [("utf-8", "wrong_encoding"), ("klingon", "unknown_encoding")]
)
def test_wrong_encoding_raises(read_content, get_error_code, encoding, code):
    content = "x,kind\n1,é\n2,b\n".encode("cp1252")
    assert get_error_code(read_content, content, encoding=encoding) == code
