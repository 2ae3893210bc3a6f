"""Runs of cases through the real engine, their reports, and the gate."""
