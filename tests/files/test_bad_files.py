"""Whatever a file holds, it gives a result or one clear line."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.xml.constants import SHEET_MAIN_NS

from fakecoin.errors import InputError
from fakecoin.files import File, read_recodings, read_sequences, read_study
from tests.files.made_up import as_file, make_trials, read, totals_of, workbook
from tests.files.test_untidy_files import FORMS

SAMPLES = [path.read_bytes() for path in sorted((Path(__file__).parents[1] / "samples").iterdir())]
SAMPLES += [as_file(form(make_trials(3, 24))).content for form in FORMS.values()]
PIECES = [
    *'ht01x,;\t\n\n" :',
    "hhtthhtthh",
    "heads",
    "start",
    "sequence",
    "person",
    "tosses",
    "same_side",
    "52",
    "K",
]


@st.composite
def damaged_samples(draw):
    content = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(1, 4))):
        first = draw(st.integers(0, len(content)))
        patch = draw(st.binary(max_size=3) | st.sampled_from(PIECES).map(str.encode))
        content = content[:first] + patch + content[first + draw(st.integers(0, 40)) :]
    return content


@settings(max_examples=300)
@given(
    st.binary()
    | st.lists(st.sampled_from(PIECES), max_size=60).map("".join).map(str.encode)
    | damaged_samples(),
    st.sampled_from([read_study, read_sequences, read_recodings]),
)
def test_any_bytes_give_tosses_or_one_clear_line(content, reader):
    try:
        outcome = reader([File("any", content)]).accounts[0].tosses
    except InputError as error:
        outcome = str(error)
    assert (
        outcome > 0
        if isinstance(outcome, int)
        else outcome.startswith("any: ") and "\n" not in outcome
    )


def archive(parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
        for name, part in parts.items():
            packed.writestr(name, part)
    return content.getvalue()


def workbook_with_rows(xml):
    """Its one shared text is 30,000 characters long."""
    with zipfile.ZipFile(io.BytesIO(workbook(Sheet=[[1]]))) as packed:
        parts = {name: packed.read(name).decode() for name in packed.namelist()}
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    for name, mark, addition in [
        ("xl/worksheets/sheet1.xml", "</sheetData>", xml),
        (
            "[Content_Types].xml",
            "<Default",
            f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/>',
        ),
    ]:
        parts[name] = parts[name].replace(mark, addition + mark, 1)
    parts["xl/sharedStrings.xml"] = (
        f'<sst xmlns="{SHEET_MAIN_NS}"><si><t>{"ht" * 15_000}</t></si></sst>'
    )
    return archive(parts)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "It is empty"),
        (b"person,start,sequence\n", "No tosses were found"),
        (b"start,sequence\nh,xxxx\n", "No tosses were found"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "damaged or very large workbook"),
        (b"\x81\x8d\x8f\x90\x9d", "neither text nor a workbook"),
        (archive({"tosses.csv": "hht"}), "another kind of archive"),
        (workbook(Sheet=[["hht"]])[:-40], "damaged or very large workbook"),
    ],
    ids=range(7),
)
def test_the_cause_is_named(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_one_bad_file_does_not_discard_the_others(tmp_path):
    reading = read_study(
        [as_file("h,hhthhtthht"), as_file(b"", "empty.csv"), tmp_path / "lost.csv"]
    )
    assert totals_of(reading.study).tosses == 10
    assert [(account.file, account.reason) for account in reading.skipped_files] == [
        ("empty.csv", "It is empty."),
        ("lost.csv", "It cannot be opened: No such file or directory."),
    ]


TOO_LARGE = {
    "larger than 50 MB": lambda: b"h" * (50 * 2**20 + 1),
    "more than 2,000,000 rows": lambda: b"h\n" * 2_000_001,
    "more than 12,000,000 cells": lambda: b"," * 12_000_001,
    "more than 200,000 trials": lambda: b"hhtthhtthh\n" * 200_001,
    "more than 20,000,000 tosses": lambda: (b"ht" * 500_000 + b"\n") * 21,
    "very large workbook": lambda: workbook_with_rows(
        '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    ),
    "than 12,000,000 cells": lambda: workbook_with_rows(
        '<row r="1000000"><c r="M1000000"><v>1</v></c></row>'
    ),
    "than 52,428,800 characters": lambda: workbook_with_rows(
        '<row><c t="s"><v>0</v></c></row>' * 9000
    ),
}
UNDER_CAPS = """
import resource, sys
from fakecoin.files import NothingReadError, read_study
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
try:
    read_study(sys.argv[1:])
except NothingReadError as error:
    print(*(account.reason for account in error.accounts), sep="\\n")
"""


def test_files_past_a_limit_are_refused_under_caps_on_memory_and_time(tmp_path):
    pytest.importorskip("resource")
    paths = [tmp_path / str(index) for index in range(len(TOO_LARGE))]
    for path, make in zip(paths, TOO_LARGE.values(), strict=True):
        path.write_bytes(make())
    command = [sys.executable, "-c", UNDER_CAPS, *paths]
    reasons = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    for limit, reason in zip(TOO_LARGE, reasons.splitlines(), strict=True):
        assert limit in reason


def test_reading_text_imports_no_slow_library():
    program = (
        "import sys, fakecoin.cli.reading; print({'pandas', 'pyarrow', 'scipy'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
