"""Operations."""

from fastapi import APIRouter

router = APIRouter(prefix="/api", tags=["operations"])
