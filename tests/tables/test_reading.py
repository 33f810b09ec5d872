import tracemalloc
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from telerehab.tables import limits
from telerehab.tables.errors import TableError
from telerehab.tables.numbers import Numbers
from telerehab.tables.reading import Table
from telerehab.tables.writing import csv_text

CLEAN = "reference,name,age\n000417,Ibáñez,61\n417,Roe,70\n100000,Doe,\n"
ROWS = [["000417", "Ibáñez", "61"], ["417", "Roe", "70"], ["100000", "Doe", ""]]


@pytest.fixture
def table(tmp_path):
    def saved(content, encoding="utf-8"):
        path = tmp_path / "table"
        if isinstance(content, Workbook):
            content.save(path)
        else:
            path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return Table(path)

    return saved


def cells(table):
    return [row.cells for row in table]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("rows_above", [0, 30_000])
def test_a_name_is_the_same_in_every_encoding(table, encoding, rows_above):
    read = table("name\n" + "Smith\n" * rows_above + "Ibáñez\n" * (rows_above + 1), encoding)
    assert read.columns == ["name"]
    assert cells(read)[rows_above:] == [["Ibáñez"]] * (rows_above + 1)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        "sep=|\n" + CLEAN.replace(",", "|"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\n,,\n\n"),
        "".join(f",{line.replace(',', ',,')},\n" for line in CLEAN.splitlines()),
        "Ward 3\n\n" + CLEAN,
        "Ward 3,,\nExported,2027-01-02,\n" + CLEAN,
        "Ward 3, north, all patients\n" + CLEAN.replace(",", ";"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(table, text):
    read = table(text)
    assert read.columns == ["reference", "name", "age"]
    assert cells(read) == ROWS


def test_rows_keep_the_files_own_numbers(table):
    assert [row.number for row in table("Title\n\na,b\n1,2\n\n3,4\n")] == [4, 6]


def test_row_names_without_a_header_are_kept(table):
    assert table(",age\n0,61\n1,70\n").columns == ["unnamed 1", "age"]


def test_names_match_whatever_their_case_and_spacing(table):
    read = table("Birth  Date,patientID\n1,2\n")
    assert [read.find("birth_date"), read.find("patient id"), read.find("age")] == [
        "Birth Date",
        "patientID",
        None,
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("age,Age \n1,2\n", "row 1: Columns 1 and 2 have the same name"),
        ("a,b\n1,2\n1,0,8\n3,4\n", "row 3: There are 3 cells, but the header has 2"),
        ("a,b,c\n1,2,3\n1,2\n", "row 3: There are 2 cells"),
        ("a,,c\n" + "1,,3\n" * 200 + "1,2,3\n", "row 202: '2' stands in a column with no name"),
        ('a,b\n1,"open\n2,x\n', "row 2: A quotation mark"),
        ("1,2\n3,4\n", "numbers where the names"),
        (b"\x89PNG\0\0\x81", "neither an xlsx workbook nor text"),
        (b"PK\x03\x04broken", "damaged"),
        (b"\xd0\xcf\x11\xe0", "old xls"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_fault_is_named(table, content, message):
    with pytest.raises(TableError, match=message):
        list(table(content))


@pytest.mark.parametrize(
    "limit", ["MOST_BYTES", "MOST_ROWS", "MOST_COLUMNS", "LONGEST_LINE", "MOST_UNPACKED_BYTES"]
)
def test_past_a_limit_a_file_is_refused(table, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(TableError, match="limit of"):
        table(Workbook() if "UNPACKED" in limit else CLEAN)


def test_a_workbook_reads_as_it_is_shown(table):
    book = Workbook()
    sheet = book.create_sheet()  # the first stays empty
    sheet.append(["Ward 3"])
    sheet.append([])
    sheet.append([None, "reference", "born", "seen", "speed", "share"])
    sheet.append([None, 417, date(1960, 2, 1), datetime.fromisoformat("2027-01-02T10:30"), 1.234, 0.45])
    sheet.append([None, " 000418 ", None, None, "0,8"])
    sheet["B4"].number_format, sheet["F4"].number_format = "000000", "0%"
    read = table(book)
    assert list(read) == [
        (4, ["000417", "1960-02-01", "2027-01-02T10:30:00", "1.234", "45%"]),
        (5, ["000418", "", "", "0,8", ""]),
    ]
    speeds = Numbers("speed", read.decimal_mark)
    assert [speeds.read(row.cells[3], row.number) for row in read] == [1.234, 0.8]


def test_rows_are_streamed(table):
    read = table("a,b\n" + "12345,some text\n" * 40_000)
    tracemalloc.start()
    count = sum(1 for _ in read)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, peak < 200_000) == (40_000, True)


def test_a_note_stays_text_and_a_score_a_number():
    assert list(csv_text([["=1+1", -1.5, "-1.5", "-1+1", "@x", None]])) == ["'=1+1,-1.5,-1.5,'-1+1,'@x,\r\n"]


@given(st.lists(st.text("=+-@'\",;\n 1añ").map(str.strip), min_size=1, max_size=5))
def test_what_is_written_reads_back_the_same(table, notes):
    rows = [[str(number), note] for number, note in enumerate(notes)]
    assert cells(table("".join(csv_text([["id", "note"], *rows])))) == rows
