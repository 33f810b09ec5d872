import django.db.models.manager
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('replan', 'Replan'), ('predict', 'Predict'), ('refresh_plans', 'Refresh Plans'), ('refresh_predictions', 'Refresh Predictions'), ('recluster', 'Recluster'), ('recalibrate', 'Recalibrate'), ('evaluate', 'Evaluate'), ('retrain', 'Retrain'), ('import', 'Import'), ('tidy', 'Tidy'), ('scrub', 'Scrub')], max_length=20)),
                ('subject', models.UUIDField()),
                ('clinic_id', models.UUIDField(db_index=True)),
                ('queue', models.CharField(choices=[('planning', 'Planning'), ('learning', 'Learning'), ('training', 'Training')], max_length=10)),
                ('requested', models.PositiveBigIntegerField(default=0)),
                ('done', models.PositiveBigIntegerField(default=0)),
                ('urgent', models.BooleanField(default=False)),
                ('owed_since', models.DateTimeField(null=True)),
                ('due_at', models.DateTimeField(null=True)),
                ('lease', models.UUIDField(null=True)),
                ('leased_until', models.DateTimeField(null=True)),
                ('attempts', models.PositiveIntegerField(default=0)),
                ('error', models.CharField(default='', max_length=100)),
                ('finished_at', models.DateTimeField(null=True)),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('due_at__isnull', False)), fields=['queue', '-urgent', 'due_at'], name='due_jobs')],
                'constraints': [models.UniqueConstraint(fields=('subject', 'kind'), name='one_job_per_subject'), models.CheckConstraint(condition=models.Q(('done__lte', models.F('requested'))), name='done_was_requested')],
            },
            managers=[
                ('unscoped', django.db.models.manager.Manager()),
            ],
        ),
    ]
