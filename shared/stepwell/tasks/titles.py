"""Names a conversation after its first message: at once by its words, then by a model."""

from collections.abc import Callable

from stepwell.models.gateway import Models
from stepwell.models.messages import ChatRequest, UserMessage
from stepwell.models.tokens import clip
from stepwell.services.table import Table
from stepwell.tasks.conversation import Conversation, Question, title_from
from stepwell.tasks.engine.prompt import wording
from stepwell.tasks.observers import Observer
from stepwell.tasks.task import Task


class Titler(Observer):
    """A short message is its own title, and a small model's time is better spent on answers."""

    patience = 15

    def __init__(self, table: Table, models_for: Callable[[str], Models]) -> None:
        self._table = table
        self._models_for = models_for

    async def task_ended(self, task: Task) -> None:
        if task.position > 1 or task.status != "completed" or task.spec.origin != "chat":
            return
        key = Conversation.at(task.conversation_id)
        question = await self._table.get(Question, Question.at(task.conversation_id, 1))
        if question is None or not (cut := title_from(question.content)).endswith("…"):
            return
        conversation = await self._table.get(Conversation, key)
        models = self._models_for(task.spec.user_id)
        if not conversation or conversation.title != cut or (await models.profile("summary")).small:
            return
        message = UserMessage(content=clip(question.content, 500))
        request = ChatRequest(system=wording("title"), messages=(message,), max_tokens=40)
        title = title_from((await models.complete("summary", request)).strip("\"'“”#* \n"))

        def rename(conversation: Conversation) -> None:
            if conversation.title == cut:  # Unless someone has named it meanwhile.
                conversation.title = title or cut

        await self._table.change(Conversation, key, rename)
