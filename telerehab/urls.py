from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from telerehab.api.health import healthz

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="docs")),
    path("healthz", healthz),
    path("api/docs", SpectacularSwaggerSplitView.as_view(url_name="schema"), name="docs"),
    path("api/v1/schema", SpectacularJSONAPIView.as_view(), name="schema"),
    path("api/v1/", include("telerehab.api.urls")),
]

handler400 = "telerehab.api.problems.bad_request"
handler404 = "telerehab.api.problems.not_found"
handler500 = "telerehab.api.problems.server_error"
