import pytest
import time_machine

from telerehab.tables.dates import Dates
from telerehab.tables.errors import TableError
from telerehab.tables.numbers import Numbers
from telerehab.tables.reading import Table


def read(reader, texts):
    for text in texts:
        reader.see(text)
    return [reader.read(text, row) for row, text in enumerate(texts, 2)]


@pytest.fixture
def numbers(tmp_path):
    def of(separator, texts):
        path = tmp_path / "table.csv"
        path.write_text(f"id{separator}x\n" + "".join(f'1{separator}"{text}"\n' for text in texts))
        table = Table(path)
        return read(Numbers("x", table.decimal_mark), [row.cells[1] for row in table])

    return of


@pytest.mark.parametrize(
    ("separator", "texts", "expected"),
    [
        (";", ["0,8"], [0.8]),
        (",", ["0,8", "1,234"], [0.8, 1.234]),
        (";", ["0,8", "1.234"], [0.8, 1234]),
        (";", ["0.8", "1.234"], [0.8, 1.234]),
        (";", ["1,234"], [1.234]),
        (",", ["13,162", "1.234"], [13162, 1.234]),
        ("\t", ["1.234,5", "1,234.5", "1 234", "1'234.5", "0,800"], [1234.5, 1234.5, 1234, 1234.5, 0.8]),
        (",", ["", "NA", "n/a", "-", "0"], [None, None, None, None, 0]),
        (",", ["\u22121.5", "+2", "1e3", ".5", "45%"], [-1.5, 2, 1000, 0.5, 45]),
    ],
)
def test_numbers_are_settled_by_their_column_and_file(numbers, separator, texts, expected):
    assert numbers(separator, texts) == expected


@pytest.mark.parametrize(("separator", "text"), [(";", "1.234"), ("\t", "1,234")])
def test_an_ambiguous_number_is_not_guessed(numbers, separator, text):
    with pytest.raises(TableError, match=r"row 2, column 'x'.* could be 1\.234 or 1234"):
        numbers(separator, [text])


@pytest.mark.parametrize("text", ["inf", "1e999", "1_000", "1,2,3", "12 kg", "<5", "1 2"])
def test_what_is_not_a_number_is_refused(numbers, text):
    with pytest.raises(TableError, match="is not a number"):
        numbers(";", [text])


@time_machine.travel("2027-06-01")
@pytest.mark.parametrize(
    ("texts", "first"),
    [
        (["2016-04-12"], "2016-04-12T00:00:00"),
        (["2016/4/12 9:05"], "2016-04-12T09:05:00"),
        (["2016-04-12T10:00:00+01:00"], "2016-04-12T10:00:00+01:00"),
        (["4/12/2016 12:30:00 AM", "4/13/2016"], "2016-04-12T00:30:00"),
        (["4.12.2016", "13.12.2016", ""], "2016-12-04T00:00:00"),
        (["12-Apr-58"], "1958-04-12T00:00:00"),
        (["Tuesday, April 12th, 2016 1:05 pm"], "2016-04-12T13:05:00"),
        (["4/4/16"], "2016-04-04T00:00:00"),
    ],
)
def test_dates_are_settled_by_their_column(texts, first):
    assert read(Dates("day"), texts)[0].isoformat() == first


def test_the_caller_can_give_the_order():
    assert read(Dates("day", "month-first"), ["4/12/2016"])[0].month == 4


@pytest.mark.parametrize(
    ("order", "texts", "message"),
    [
        (None, ["4/12/2016", "2016-04-13"], "could be day-first or month-first"),
        (None, ["13/4/2016", "4/13/2016"], "both day-first and month-first"),
        ("day-first", ["4/13/2016"], "not a day-first date"),
        (None, ["30/02/2016"], "not a date"),
        (None, ["42472"], "not a date"),
    ],
)
def test_a_doubtful_date_is_refused(order, texts, message):
    with pytest.raises(TableError, match=f"row 2, column 'day'.*{message}"):
        read(Dates("day", order), texts)
