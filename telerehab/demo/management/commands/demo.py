import secrets
import shutil

from django.conf import settings
from django.urls import reverse
from filelock import FileLock

from telerehab.clinics.actions import issue_token
from telerehab.clinics.audit import COMMAND
from telerehab.clinics.models import Clinic, Staff
from telerehab.commands.management.commands import serve
from telerehab.demo import cases
from telerehab.demo.clinic import build_clinic
from telerehab.demo.cohorts import COHORTS
from telerehab.patients.actions import add_device
from telerehab.patients.models import Patient
from telerehab.patients.pairing import issue_code
from telerehab.therapy.models import Treatment
from telerehab.therapy.progress import agenda_of


class Command(serve.Command):
    help = "Serves a clinic of simulated patients, in a home of its own."

    def prepare(self) -> None:
        super().prepare()
        with FileLock(settings.HOME / "demo.lock"):
            founder = Staff.unscoped.order_by("created_at").first()
            self.clinic = founder.clinic if founder else self._build()

    def announce(self, url: str) -> None:
        """Passwords and tokens cannot be read again, so each start issues new ones."""
        administrators = Staff.of(self.clinic.id).filter(role=Staff.Role.ADMINISTRATOR, is_active=True)
        staff, password = administrators.earliest("created_at"), secrets.token_urlsafe(12)
        staff.set_password(password)
        staff.save()
        _, token = issue_token(actor=COMMAND, staff=staff, name="demo")
        lines = [
            f"{self.clinic.name} is ready.",
            "",
            f"Admin:         {url}/",
            f"Email:         {staff.email}",
            f"Password:      {password}",
            "",
            f"API docs:      {url}{reverse('docs')}",
            f"Staff token:   {token}",
        ]
        patients = (
            Patient.of(self.clinic.id).filter(treatments__state=Treatment.State.ACTIVE).order_by("created_at")
        )
        if patient := next((each for each in patients if agenda_of(each, most=1).next_session), None):
            _, token = add_device(actor=COMMAND, patient=patient, name="demo")
            code = issue_code(actor=COMMAND, patient=patient)[1]
            lines.insert(5, f"Patient's app: {url}{reverse('play')}#{code}")
            lines.append(f"Device token:  {token}  (patient {patient.reference})")
        lines += [
            "",
            "Press Authorize in the docs and paste a token. Calls under `me` take the device's.",
            f"Ctrl-C stops the demo. To start afresh, delete {settings.HOME}",
        ]
        self.stdout.write("\n".join(lines))

    def _build(self) -> Clinic:
        self.stdout.write("Simulating a clinic. This happens once, and takes up to a minute.")
        self.stdout.flush()
        clinic = build_clinic(cases.FINISHED, cases.RUNNING, cases.NEW, cohorts=COHORTS)
        # Each action left a message to wake a worker, for a job that is already done.
        shutil.rmtree(settings.HOME / "broker", ignore_errors=True)
        return clinic
