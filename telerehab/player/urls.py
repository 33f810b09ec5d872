from django.urls import path
from django.views.generic import RedirectView

from telerehab.player import views

urlpatterns = [
    path("play", RedirectView.as_view(pattern_name="play")),
    path("play/", views.app, name="play"),
    path("play/words.js", views.words, name="play_words"),
    path("play/worker.js", views.worker),
    path("play/manifest.json", views.manifest, name="play_manifest"),
]
