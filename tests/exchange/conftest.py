import io
import itertools
import json

import pytest
from django.core.management import CommandError, call_command


class Files:
    """The import and export commands, for one clinic."""

    def __init__(self, ward, folder):
        self.ward, self.folder, self.numbers = ward, folder, itertools.count()

    def new(self, content=None, suffix=".csv"):
        path = self.folder / f"{self.ward.clinic.name}-{next(self.numbers)}{suffix}"
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def load(self, kind, content, *options, **mapping):
        path = self.new(content) if isinstance(content, str | bytes) else content
        return self._run("import", kind, path, "--mapping", self.new(json.dumps(mapping)), *options)

    def refusal(self, kind, content, **mapping):
        with pytest.raises(CommandError) as refused:
            self.load(kind, content, **mapping)
        return str(refused.value).splitlines()[1:]

    def export(self, kind, *options, suffix=".csv"):
        self._run("export", kind, path := self.new(suffix=suffix), *options)
        return path

    def exported(self, kind, *options):
        return self.export(kind, *options).read_text("utf-8-sig").splitlines()[1:]

    def _run(self, *arguments):
        output = io.StringIO()
        call_command(*map(str, arguments), "--clinic", self.ward.clinic.name, stdout=output)
        return output.getvalue().strip()


@pytest.fixture
def files_of(tmp_path, monkeypatch):
    monkeypatch.setattr("telerehab.commands.base.migrate", lambda: None)  # done already, and slow
    return lambda ward: Files(ward, tmp_path)


@pytest.fixture
def files(files_of, bingo_ward):
    return files_of(bingo_ward)
