"""Sends traces and their scores to an OTLP receiver, if an admin has named one."""
