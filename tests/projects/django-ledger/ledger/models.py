from django.db import models


class Account(models.Model):
    number = models.IntegerField(primary_key=True)
