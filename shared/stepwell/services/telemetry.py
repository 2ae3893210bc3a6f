"""Structured logs. They carry ids and causes, never users' text or keys."""

from aws_lambda_powertools import Logger

log = Logger(service="stepwell")
