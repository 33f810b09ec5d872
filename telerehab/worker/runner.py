import logging
from collections.abc import Callable
from datetime import timedelta

from django.utils import timezone

from telerehab.exchange import jobs as exchange
from telerehab.outbox import leases
from telerehab.outbox.leases import Lease, Superseded
from telerehab.outbox.models import Kind, Queue
from telerehab.outbox.pulse import show_life
from telerehab.outcomes import jobs as outcomes
from telerehab.patients.models import Patient
from telerehab.privacy import jobs as privacy
from telerehab.therapy import jobs as therapy

logger = logging.getLogger(__name__)

HANDLERS: dict[str, Callable[[Lease], None]] = {
    Kind.REPLAN: therapy.replan,
    Kind.REFRESH_PLANS: therapy.refresh_plans,
    Kind.RECLUSTER: therapy.recluster,
    Kind.RECALIBRATE: therapy.recalibrate,
    Kind.EVALUATE: therapy.evaluate,
    Kind.IMPORT: exchange.take_import,
    Kind.TIDY: privacy.tidy,
    Kind.SCRUB: privacy.scrub,
    Kind.RETRAIN: outcomes.retrain,
    Kind.PREDICT: outcomes.predict,
    Kind.REFRESH_PREDICTIONS: outcomes.refresh_predictions,
}


def drain(queue: str) -> None:
    """Runs the queue's due jobs, the most pressing first, until none is left."""
    show_life()
    while lease := leases.claim(queue):
        run(lease)
        show_life()


def run(lease: Lease) -> None:
    job = lease.job
    try:
        with lease.renewed():
            HANDLERS[job.kind](lease)
    except Superseded:
        lease.give_back()
    except Patient.DoesNotExist:  # erased meanwhile
        lease.finish()
    except Exception as error:
        logger.exception("Job %s (%s) failed on attempt %s.", job.pk, job.kind, job.attempts)
        lease.fail(type(error).__name__)
    else:
        lease.finish()


def catch_up(*queues: str) -> None:
    """Does all that is owed in this process, without the usual waits. For the demo and for tests."""
    while True:
        soon = timezone.now() + timedelta(minutes=1)
        lease = next(filter(None, (leases.claim(queue, due_by=soon) for queue in queues or Queue)), None)
        if lease is None:
            return
        HANDLERS[lease.job.kind](lease)
        lease.finish()
