from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from telerehab.clinics.actions import begin_night
from telerehab.exchange.kinds import KINDS
from telerehab.exchange.models import Import, Piece
from tests.console.pages import Pages
from tests.driver import settle

FILE = "Code,Geschlecht\nA7,1\nB8,2\n"
MAPPED = {"field_0": "reference", "field_1": "sex", "values_1": "1 = male\n2 = female", "consent": "on"}


@pytest.fixture
def pages(bingo_ward):
    return Pages(bingo_ward.signed_in())


def upload(pages, content=FILE, kind="patients"):
    return pages.open("files").click("Upload", kind=kind, file=SimpleUploadedFile("a.csv", content.encode()))


def worked(pages, page):
    assert "Working" in page.text
    settle()
    return pages.open(page.path)


def test_upload_map_preview_and_confirm(bingo_ward, pages, files):
    refused = worked(pages, upload(pages).click("Preview"))
    assert "No column holds reference" in refused.text
    preview = worked(pages, refused.click("Change the mapping").click("Preview", **MAPPED))
    assert "Added2" in preview.text
    assert bingo_ward.every("patients") == []

    done = worked(pages, preview.click("Confirm and save"))
    assert "saved" in done.text
    assert [(each["sex"], each["consents_to_learning"]) for each in bingo_ward.every("patients")] == [
        ("male", True),
        ("female", True),
    ]
    assert not Piece.unscoped.exists()
    assert "A7" not in str(Import.unscoped.values().get())

    assert "Already there2" in worked(pages, upload(pages).click("Preview")).text
    assert "2 unchanged" in files.load(
        "patients", FILE, **pages.client.get(f"{done.path}/mapping.json").json()
    )


def test_only_what_was_previewed_can_be_confirmed(bingo_ward, pages):
    stale = worked(pages, upload(pages).click("Preview", **MAPPED))
    worked(pages, stale.click("Change the mapping").click("Preview", values_1="1 = other\n2 = other"))
    assert "moved on" in stale.click("Confirm and save").text
    settle()
    assert bingo_ward.every("patients") == []


def test_an_unreadable_or_oversized_file_is_refused_at_once(pages):
    assert "neither an xlsx workbook nor text" in upload(pages, "a\0b").text
    assert (
        pages.client.post("/files", {"kind": "patients"}, CONTENT_LENGTH=str(201 * 10**6)).status_code == 413
    )


def test_an_abandoned_upload_goes_within_two_nights(bingo_ward, pages, time_machine):
    upload(pages)
    time_machine.move_to(timezone.now() + timedelta(days=2))
    begin_night(clinic=bingo_ward.clinic)
    settle()
    assert not Piece.unscoped.exists()


@pytest.mark.parametrize("kind", KINDS)
def test_every_column_of_a_template_is_read(pages, kind):
    header = pages.client.get(f"/files/template?kind={kind}").getvalue().decode()
    assert all(box.get("value") for box in upload(pages, header, kind).html.select("input[list]"))


def test_an_export_streams(bingo_ward, pages):
    bingo_ward.admit(reference="=A1")
    reply = pages.client.post("/files/export", {"kind": "patients", "format": "csv"})
    assert reply.streaming
    assert reply.getvalue().decode().splitlines()[1].startswith("'=A1,")
