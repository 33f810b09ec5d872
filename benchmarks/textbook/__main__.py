"""Makes the tables and so many patients, and prints each one's token and item."""

import sys

import django
from django.core.management import call_command

django.setup()

from django.contrib.auth.models import User  # noqa: E402
from django.db import connection  # noqa: E402
from rest_framework.authtoken.models import Token  # noqa: E402

from benchmarks.textbook.models import Item, Result  # noqa: E402

call_command("migrate", verbosity=0)
with connection.schema_editor() as editor:
    editor.create_model(Item)
    editor.create_model(Result)
for number in range(int(sys.argv[1])):
    user = User.objects.create(username=str(number))
    print(Token.objects.create(user=user).key, Item.objects.create(patient=user).id)
