import gzip
import re

import numpy as np
import pytest

from jitguard.errors import JitguardError
from jitguard.study.fan.reading import read_tables


def csv(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def grouped(text, mark):
    return re.sub(r"(?<![\d.,])(\d)(\d{3})\b", rf"\1{mark}\2", text)


def read(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_tables([tmp_path / "t.csv"])[0]


SAVED = {
    "gzip": lambda rows: gzip.compress(csv(rows).encode()),
    "excel": lambda rows: csv(rows).replace("\n", "\r\n").upper().encode("utf-8-sig"),
    "tabs": lambda rows: csv(rows, "\t"),
    "decimal commas": lambda rows: csv(rows, ";").replace(".", ","),
    "title and gaps": lambda rows: "Pig,,\n\n" + csv(rows[:9]) + ",,,\n" + csv(rows[9:]),
    "reordered": lambda rows: csv([["note", *row[::-1]] for row in rows]),
    "booleans": lambda rows: re.sub(r"buggy\b", "TRUE", csv(rows)).replace("clean", "0.0"),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_saved_table_reads_as_the_clean_one(tmp_path, table, save):
    clean, saved = read(tmp_path, csv(table)), read(tmp_path, save(table))
    np.testing.assert_equal((saved.metrics, saved.labels), (clean.metrics, clean.labels))
    assert saved.metrics["la"][0] == float(table[1][8])
    assert saved.labels["ag"].tolist() == [row[1] == "buggy" for row in table[1:]]


@pytest.mark.parametrize(
    ("place", "cell", "message"),
    [
        (8, "many", "row 6: la is 'many', not a number"),
        (8, "-1", "row 6: la is '-1', not a number of 0 or more"),
        (10, "", "row 6: lt is ''"),
        (10, "nan", "row 6: lt is 'nan'"),
        (10, "1e999", "row 6: lt is '1e999'"),
        (3, "2", "row 6: buggy_ra is '2', not 1 or 0"),
        (10, "1,5", "row 6: more cells than columns"),
    ],
)
def test_a_bad_cell_is_named_with_its_row(tmp_path, table, place, cell, message):
    table[5][place] = cell
    with pytest.raises(JitguardError, match=message):
        read(tmp_path, csv(table))


def test_a_missing_column_is_named(tmp_path, table):
    with pytest.raises(JitguardError, match="has no column buggy_b, sexp"):
        read(tmp_path, csv([row[1:-1] for row in table]))


def test_a_label_with_one_class_is_named(tmp_path, table):
    for row in table[1:]:
        row[2] = "clean"
    with pytest.raises(JitguardError, match="buggy_ma has one class: rows 2 to 301 are all clean"):
        read(tmp_path, csv(table))


def test_separators_between_thousands_are_refused(tmp_path, table):
    for text in (grouped(csv(table, ";"), ","), grouped(csv(table, ";").replace(".", ","), ".")):
        with pytest.raises(JitguardError, match="without separators between thousands"):
            read(tmp_path, text)


def test_another_encoding_is_refused(tmp_path, table):
    with pytest.raises(JitguardError, match="not UTF-8 text"):
        read(tmp_path, csv(table).encode("utf-16"))


@pytest.mark.parametrize(
    "content", [b"", b"\x1f\x8b\x08 cut", b"PK\x03\x04\0\0", b'{"rows": 3}', b"{]", b'{"rows": [1]}']
)
def test_what_is_no_table_is_refused(tmp_path, content):
    with pytest.raises(JitguardError, match=r"t\.csv is"):
        read(tmp_path, content)


def test_files_of_one_name_stay_apart(tmp_path, table):
    paths = [tmp_path / "pig.csv", tmp_path / "pig.csv.gz", tmp_path / "camel.csv.gz"]
    for path in paths:
        path.write_text(csv(table))
    assert [found.name for found in read_tables(paths)] == [str(paths[0]), str(paths[1]), "camel"]
