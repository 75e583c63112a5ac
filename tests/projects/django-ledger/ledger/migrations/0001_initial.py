from django.db import migrations, models


class Migration(migrations.Migration):
    operations = (
        migrations.CreateModel("Account", [("number", models.IntegerField(primary_key=True))]),
        migrations.RunSQL("INSERT INTO ledger_account VALUES (1000)"),
    )
