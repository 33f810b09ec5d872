"""A whole installation in one zip file, which either database can write and read.

`manifest.json` holds the format, the migrations that had been applied, and each table's columns. Each table
is a file of JSON lines, one array for each row.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from itertools import islice
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.core.management import CommandError
from django.core.management.color import no_style
from django.db import connection, connections, models, transaction
from django.db.migrations.executor import MigrationExecutor

FORMAT = 1
REMADE = {"auth", "contenttypes", "sessions"}  # by migrating, or by signing in again
ROWS_AT_ONCE = 2000
BLOBS_AT_ONCE = 4

Migrations = list[tuple[str, str]]


class Manifest(msgspec.Struct):
    format: int
    release: str
    migrations: Migrations
    tables: dict[str, list[str]]


def write(file: IO[bytes]) -> int:
    """The rows as they were at one moment. It takes no lock that a writer needs."""
    count = 0
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive, _snapshot():
        loader = MigrationExecutor(connection).loader
        applied = sorted(loader.applied_migrations.keys() & loader.graph.nodes.keys())
        if not applied or not loader.applied_migrations.keys() <= loader.disk_migrations.keys():
            raise CommandError(
                f"The database {connection.settings_dict['NAME']} is empty, or from a later release."
            )
        tables = _tables(applied)
        columns = {label: [field.attname for field in model._meta.fields] for label, model in tables.items()}
        archive.writestr(
            "manifest.json", msgspec.json.encode(Manifest(FORMAT, version("telerehab"), applied, columns))
        )
        for label, model in tables.items():
            rows = (
                models.QuerySet(model).order_by("pk").values_list(*columns[label]).iterator(_at_once(model))
            )
            with archive.open(f"{label}.jsonl", "w", force_zip64=True) as table:
                while some := list(islice(rows, _at_once(model))):
                    table.write(msgspec.json.Encoder().encode_lines(some))
                    count += len(some)
    return count


def read(archive: ZipFile) -> int:
    """Into an empty database, which is first given the shape that the backup's had."""
    manifest, executor = (
        msgspec.json.decode(archive.read("manifest.json"), type=Manifest),
        MigrationExecutor(connection),
    )
    if manifest.format > FORMAT or not set(manifest.migrations) <= executor.loader.graph.nodes.keys():
        raise CommandError(
            f"The backup is from release {manifest.release}. Restore it with that or a later one."
        )
    if not executor.loader.applied_migrations.keys() <= set(manifest.migrations):
        raise CommandError("This database is of a later shape than the backup. Restore into a new one.")
    reached = {app: (app, name) for app, name in sorted(manifest.migrations)}  # each app's last
    executor.migrate(list(reached.values()))
    tables, count = _tables(manifest.migrations), 0
    with transaction.atomic(), connection.cursor() as cursor:
        if any(models.QuerySet(model).exists() for model in tables.values()):
            raise CommandError("The database is not empty. Restore into a new home or a new database.")
        for label, columns in manifest.tables.items():
            with archive.open(f"{label}.jsonl") as table:
                count += _load(tables[label], columns, table)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
    return count


def _load(model: type[models.Model], columns: list[str], lines: IO[bytes]) -> int:
    """Not by `bulk_create`, which is slower and stamps some columns with the time."""
    fields: list[Any] = [model._meta.get_field(name) for name in columns]
    quote, database, count = connection.ops.quote_name, connections["default"], 0
    names = ", ".join(quote(field.column) for field in fields)
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({', '.join(['%s'] * len(fields))})"
    with connection.cursor() as cursor:
        while some := list(islice(lines, _at_once(model))):
            rows = [
                [
                    field.get_db_prep_save(field.to_python(value), database)
                    for field, value in zip(fields, row, strict=True)
                ]
                for row in map(msgspec.json.decode, some)
            ]
            cursor.executemany(insert, rows)
            count += len(rows)
    return count


def _tables(migrations: Migrations) -> dict[str, type[models.Model]]:
    """The models as those migrations left them, which may be older than the code."""
    state = MigrationExecutor(connection).loader.project_state(migrations)
    found = state.apps.get_models(include_auto_created=True)
    return {model._meta.label_lower: model for model in found if model._meta.app_label not in REMADE}


def _at_once(model: type[models.Model]) -> int:
    return (
        BLOBS_AT_ONCE
        if any(isinstance(field, models.BinaryField) for field in model._meta.fields)
        else ROWS_AT_ONCE
    )


@contextmanager
def _snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                yield
            return
        cursor.execute("BEGIN DEFERRED")  # Django's own would take the write lock
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
