import gc
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

application = get_wsgi_application()

# Before the server forks, so that its processes share the code, and never search it for garbage.
import_module(settings.ROOT_URLCONF)
gc.freeze()
