import django.core.validators
import django.db.models.deletion
import django.db.models.manager
import django.utils.timezone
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
            name='ModelVersion',
            fields=[
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('number', models.PositiveIntegerField()),
                ('withdrawals', models.PositiveIntegerField(default=0)),
                ('outcome', models.CharField(max_length=50)),
                ('declaration', models.JSONField()),
                ('method', models.CharField(max_length=30)),
                ('digest', models.CharField(max_length=64)),
                ('rows', models.PositiveIntegerField()),
                ('failed', models.BooleanField(default=False)),
                ('useful', models.BooleanField(default=False)),
                ('reason', models.TextField(blank=True)),
                ('patients_needed', models.PositiveIntegerField(null=True)),
                ('metrics', models.JSONField(default=dict)),
                ('validation', models.TextField(blank=True)),
                ('notes', models.JSONField(default=list)),
                ('sections', models.JSONField(default=list)),
                ('fitted', models.BinaryField(null=True)),
                ('format', models.CharField(blank=True, max_length=50)),
                ('in_service', models.BooleanField(default=False)),
                ('clinic', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='clinics.clinic')),
            ],
            managers=[
                ('unscoped', django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name='Outcome',
            fields=[
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('code', models.CharField(max_length=50, validators=[django.core.validators.RegexValidator('\\A[a-z][a-z0-9_]*\\Z', 'Use lower-case letters, digits and underscores, and begin with a letter.')])),
                ('name', models.CharField(max_length=200)),
                ('target', models.CharField(max_length=50)),
                ('phase', models.CharField(default='discharge', max_length=50, validators=[django.core.validators.RegexValidator('\\A[a-z][a-z0-9_]*\\Z', 'Use lower-case letters, digits and underscores, and begin with a letter.')])),
                ('change', models.BooleanField(default=False)),
                ('cuts', models.JSONField(blank=True, default=list)),
                ('classes', models.JSONField(blank=True, default=list)),
                ('cohort', models.JSONField(blank=True, default=list)),
                ('predictors', models.JSONField(default=list)),
                ('clinic', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='clinics.clinic')),
            ],
            options={
                'abstract': False,
            },
            managers=[
                ('unscoped', django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name='Prediction',
            fields=[
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('outcome', models.CharField(max_length=50)),
                ('version_number', models.PositiveIntegerField()),
                ('digest', models.CharField(max_length=64)),
                ('value', models.JSONField()),
                ('low', models.FloatField(null=True)),
                ('high', models.FloatField(null=True)),
                ('probabilities', models.JSONField()),
                ('explains', models.CharField(blank=True, max_length=200)),
                ('contributions', models.JSONField()),
                ('missing', models.JSONField()),
                ('outside_training', models.JSONField()),
                ('uncertain', models.BooleanField()),
                ('clinic', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='clinics.clinic')),
                ('model_version', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='outcomes.modelversion')),
                ('patient', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='predictions', to='patients.patient')),
            ],
            managers=[
                ('unscoped', django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name='Choice',
            fields=[
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('outcome', models.CharField(max_length=50)),
                ('method', models.CharField(choices=[('best', 'best'), ('lasso', 'lasso'), ('multiple-imputation', 'multiple-imputation'), ('drop-column', 'drop-column'), ('smote', 'smote')], default='best', max_length=30)),
                ('held_version', models.PositiveIntegerField(blank=True, null=True)),
                ('clinic', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='clinics.clinic')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('clinic', 'outcome'), name='one_choice_per_outcome')],
            },
            managers=[
                ('unscoped', django.db.models.manager.Manager()),
            ],
        ),
        migrations.AddConstraint(
            model_name='modelversion',
            constraint=models.UniqueConstraint(fields=('clinic', 'outcome', 'number'), name='one_model_per_number'),
        ),
        migrations.AddConstraint(
            model_name='modelversion',
            constraint=models.UniqueConstraint(condition=models.Q(('in_service', True)), fields=('clinic', 'outcome'), name='one_model_in_service'),
        ),
        migrations.AddConstraint(
            model_name='outcome',
            constraint=models.UniqueConstraint(fields=('clinic', 'code'), name='one_outcome_per_code'),
        ),
        migrations.AddConstraint(
            model_name='prediction',
            constraint=models.UniqueConstraint(fields=('patient', 'outcome'), name='one_prediction_per_outcome'),
        ),
    ]
