import datetime
import django.core.validators
import django.db.models.deletion
import django.db.models.manager
import django.utils.timezone
import telerehab.measures.models
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('clinics', '0001_initial'),
        ('patients', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Measure',
            fields=[
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('code', models.CharField(max_length=50, validators=[django.core.validators.RegexValidator('\\A[a-z][a-z0-9_]*\\Z', 'Use lower-case letters, digits and underscores, and begin with a letter.')])),
                ('name', models.CharField(max_length=200)),
                ('unit', models.CharField(blank=True, max_length=30)),
                ('low', models.FloatField(blank=True, null=True, validators=[django.core.validators.MinValueValidator(-1000000000.0), django.core.validators.MaxValueValidator(1000000000.0)])),
                ('high', models.FloatField(blank=True, null=True, validators=[django.core.validators.MinValueValidator(-1000000000.0), django.core.validators.MaxValueValidator(1000000000.0)])),
                ('levels', models.JSONField(blank=True, default=list, validators=[telerehab.measures.models.validate_levels])),
                ('loinc', models.CharField(blank=True, max_length=10, validators=[django.core.validators.RegexValidator('\\A\\d+-\\d\\Z', 'Give a code such as 64098-7.')])),
                ('clinic', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='clinics.clinic')),
            ],
            options={
                'abstract': False,
                'constraints': [models.UniqueConstraint(fields=('clinic', 'code'), name='one_measure_per_code')],
            },
            managers=[
                ('unscoped', django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name='Measurement',
            fields=[
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('measure', models.CharField(max_length=50)),
                ('phase', models.CharField(max_length=50, validators=[django.core.validators.RegexValidator('\\A[a-z][a-z0-9_]*\\Z', 'Use lower-case letters, digits and underscores, and begin with a letter.')])),
                ('taken_on', models.DateField(blank=True, null=True, validators=[django.core.validators.MinValueValidator(datetime.date(1900, 1, 1))])),
                ('value', models.JSONField()),
                ('clinic', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='clinics.clinic')),
                ('patient', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='measurements', to='patients.patient')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('patient', 'measure', 'phase', 'taken_on'), name='one_measurement_per_day'), models.UniqueConstraint(condition=models.Q(('taken_on', None)), fields=('patient', 'measure', 'phase'), name='one_undated_measurement')],
            },
            managers=[
                ('unscoped', django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name='StepDay',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('date', models.DateField(validators=[django.core.validators.MinValueValidator(datetime.date(1900, 1, 1))])),
                ('steps', models.PositiveIntegerField(validators=[django.core.validators.MinValueValidator(0), django.core.validators.MaxValueValidator(150000)])),
                ('worn', models.BooleanField()),
                ('corrected', models.BooleanField(default=False)),
                ('clinic', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='clinics.clinic')),
                ('patient', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='step_days', to='patients.patient')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('patient', 'date'), name='one_step_count_per_day')],
            },
            managers=[
                ('unscoped', django.db.models.manager.Manager()),
            ],
        ),
    ]
