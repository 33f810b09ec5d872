import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import cast

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from django.views.i18n import JavaScriptCatalog

from telerehab.catalog.actions import starter_tasks

FILES = Path(__file__).parent / "static"

words = cast(Callable[[HttpRequest], HttpResponse], JavaScriptCatalog.as_view())


@require_safe
def app(request: HttpRequest) -> HttpResponse:
    return render(request, "player/index.html", {"catalogue": starter_tasks()})


@require_safe
@cache_control(no_cache=True)
def worker(request: HttpRequest) -> HttpResponse:
    """Its text changes whenever a file does, which is what makes a browser fetch them all again."""
    files, digest = _static_files()
    version = hashlib.sha256(digest + app(request).content + words(request).content).hexdigest()[:16]
    addresses = [reverse("play"), reverse("play_words"), *map(static, files)]
    return render(
        request, "player/worker.js", {"version": version, "addresses": addresses}, "text/javascript"
    )


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    """Lets a patient put the app on the home screen, where browsers also keep its storage for longer."""
    icon = {"src": static("player/mark.svg"), "sizes": "any", "type": "image/svg+xml"}
    return JsonResponse(
        {"name": _("My sessions"), "start_url": reverse("play"), "display": "standalone", "icons": [icon]}
    )


@cache
def _static_files() -> tuple[list[str], bytes]:
    paths = sorted(path for path in FILES.rglob("*") if path.suffix in (".js", ".css", ".svg"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()
    return [path.relative_to(FILES).as_posix() for path in paths], digest
