"""OpenAI's Chat Completions protocol, so that any chat front end can talk to an expert."""

from stepwell.api.openai.routes import router

__all__ = ["router"]
