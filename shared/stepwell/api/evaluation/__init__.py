"""Evaluation."""

from fastapi import APIRouter

from stepwell.api.evaluation import feedback, gold_sets, runs, triage

router = APIRouter(tags=["evaluation"])
for routes in (feedback, runs, gold_sets, triage):
    router.include_router(routes.router)
