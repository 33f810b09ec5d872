import django.core.validators
import django.db.models.deletion
import django.db.models.manager
import django.utils.timezone
import telerehab.catalog.parameters
import telerehab.clinics.rules
import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('clinics', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Task',
            fields=[
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('slug', models.SlugField(db_index=False, max_length=64)),
                ('retired', models.BooleanField(default=False)),
                ('unsuitable_for', models.JSONField(blank=True, default=list, validators=[telerehab.clinics.rules.validate_limits])),
                ('clinic', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='clinics.clinic')),
            ],
            managers=[
                ('unscoped', django.db.models.manager.Manager()),
            ],
        ),
        migrations.CreateModel(
            name='TaskVersion',
            fields=[
                ('created_at', models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ('id', models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                ('number', models.PositiveIntegerField()),
                ('is_latest', models.BooleanField(default=True)),
                ('name', models.CharField(max_length=200)),
                ('subfunction', models.CharField(choices=[('sustained_attention', 'Sustained attention'), ('selective_attention', 'Selective attention'), ('divided_attention', 'Divided attention'), ('visual_memory', 'Visual memory'), ('verbal_memory', 'Verbal memory'), ('working_memory', 'Working memory'), ('planning', 'Planning'), ('inhibition', 'Inhibition'), ('flexibility', 'Flexibility'), ('sequencing', 'Sequencing'), ('categorization', 'Categorisation')], max_length=30)),
                ('minutes', models.PositiveSmallIntegerField(validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(120)])),
                ('suitability', models.JSONField(blank=True, default=dict, validators=[telerehab.clinics.rules.validate_ratings])),
                ('parameters', models.JSONField(blank=True, default=list, validators=[telerehab.catalog.parameters.validate_parameters])),
                ('clinic', models.ForeignKey(editable=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='clinics.clinic')),
                ('task', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='catalog.task')),
            ],
            managers=[
                ('unscoped', django.db.models.manager.Manager()),
            ],
        ),
        migrations.AddConstraint(
            model_name='task',
            constraint=models.UniqueConstraint(fields=('clinic', 'slug'), name='one_task_per_slug'),
        ),
        migrations.AddConstraint(
            model_name='taskversion',
            constraint=models.UniqueConstraint(fields=('task', 'number'), name='one_version_per_number'),
        ),
        migrations.AddConstraint(
            model_name='taskversion',
            constraint=models.UniqueConstraint(condition=models.Q(('is_latest', True)), fields=('task',), name='one_latest_version'),
        ),
    ]
