from collections.abc import Mapping as Sheets
from itertools import chain
from tempfile import TemporaryFile
from typing import Any
from uuid import UUID

import msgspec
from django import forms
from django.core.exceptions import BadRequest
from django.http import FileResponse, Http404, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from telerehab.clinics import audit
from telerehab.console.desk import ADMINISTRATORS, Desk, button, form_page, page
from telerehab.console.forms.exchange import ExportForm, MappingForm, UploadForm
from telerehab.exchange import actions, exporting
from telerehab.exchange.importing import fields_of
from telerehab.exchange.kinds import KINDS
from telerehab.exchange.mapping import Mapping
from telerehab.exchange.models import Import
from telerehab.patients.models import Patient
from telerehab.tables.writing import BYTE_ORDER_MARK, Rows, csv_text, write_workbook

IMPORTS_SHOWN = 20


@form_page(ADMINISTRATORS)
def files(desk: Desk) -> HttpResponse:
    form = desk.form(UploadForm, auto_id="upload_%s")

    def save() -> HttpResponse:
        given = form.cleaned_data
        return redirect(
            "map_import", actions.upload(staff=desk.staff, kind=given["kind"], file=given["file"]).id
        )

    recent = desk.all(Import).select_related("staff").order_by("-created_at")[:IMPORTS_SHOWN]
    return desk.submit(save, form) or desk.show(
        "exchange/files", form=form, export=ExportForm(), kinds=KINDS, labels=exporting.LABELS, imports=recent
    )


@page(ADMINISTRATORS)
def template(desk: Desk) -> Any:
    if (kind := desk.request.GET.get("kind", "patients")) not in KINDS:
        raise Http404
    return _csv(f"{kind}-template", exporting.template(desk.clinic, kind))


@form_page(ADMINISTRATORS)
def map_columns(desk: Desk, id: UUID) -> HttpResponse:
    upload = desk.find(Import, id=id)
    if upload.is_with_a_worker or upload.state == Import.State.DONE:
        return redirect("import", id)
    audit.record(desk.actor, "file.viewed", upload)
    mapping = msgspec.convert(upload.mapping, Mapping)
    creates = "create_patients" in desk.request.POST if desk.request.POST else mapping.create_patients
    fields = fields_of(upload.kind, desk.clinic, create_patients=creates)
    form = desk.form(MappingForm, upload=upload, fields=fields, mapping=mapping)

    def save() -> HttpResponse:
        actions.check(upload=upload, mapping=form.mapping)
        return redirect("import", id)

    return desk.submit(save, form) or desk.show(
        "exchange/mapping",
        upload=upload,
        title=KINDS[upload.kind].label,
        form=form,
        fields=fields_of(upload.kind, desk.clinic, create_patients=True).by_name.values(),
    )


@form_page(ADMINISTRATORS)
def preview(desk: Desk, id: UUID) -> HttpResponse:
    upload = desk.find(Import, id=id)
    if "discard" in desk.request.POST:
        actions.discard(upload=upload)
        return desk.done(_("The file is discarded."), "files")
    if desk.request.method == "POST":
        previewed = forms.IntegerField(max_value=10**9).clean(desk.request.POST.get("revision"))
        actions.confirm(staff=desk.staff, upload=upload, previewed=previewed)
        return redirect("import", id)
    if upload.state == Import.State.UPLOADED:
        return redirect("map_import", id)
    if upload.state == Import.State.CHECKED:  # its report quotes cells and stored values
        audit.record(desk.actor, "file.viewed", upload)
    return desk.show("exchange/preview", upload=upload, title=KINDS[upload.kind].label, report=upload.report)


@page(ADMINISTRATORS)
def mapping_file(desk: Desk, id: UUID) -> HttpResponse:
    upload = desk.find(Import, id=id)
    return JsonResponse(
        upload.mapping, json_dumps_params={"indent": 2}, headers=_named(f"{upload.kind}-mapping.json")
    )


@button(ADMINISTRATORS)
def export(desk: Desk) -> Any:
    if not (form := desk.form(ExportForm)).is_valid():
        raise BadRequest
    kind, hidden, workbook = (
        form.cleaned_data["kind"],
        form.cleaned_data["pseudonymised"],
        form.cleaned_data["format"] == "xlsx",
    )
    lines = exporting.export(
        actor=desk.actor, clinic=desk.clinic, kind=kind, pseudonymised=hidden, workbook=workbook
    )
    name = f"{kind}-pseudonymised" if hidden else kind
    return _workbook(name, {kind: lines}) if workbook else _csv(name, lines)


@button()
def copy(desk: Desk, id: UUID) -> Any:
    return _workbook("patient", exporting.copy_of(actor=desk.actor, patient=desk.find(Patient, id=id)))


def _csv(name: str, rows: Rows) -> StreamingHttpResponse:
    text = chain([BYTE_ORDER_MARK], csv_text(rows))
    return StreamingHttpResponse(text, content_type="text/csv; charset=utf-8", headers=_named(f"{name}.csv"))


def _workbook(name: str, sheets: Sheets[str, Rows]) -> FileResponse:
    file = TemporaryFile()  # noqa: SIM115  the response closes it
    write_workbook(file, sheets)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{name}.xlsx")


def _named(file: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{file}"'}
