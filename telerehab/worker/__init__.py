"""The face that Celery workers show: it takes jobs from the outbox and hands them to the apps."""
