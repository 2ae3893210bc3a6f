"""Times the model host: the chat model's first word and pace, and the embedders' throughput."""

import os
import random
import secrets
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

import openai

from stepwell.local.modelhost.catalog import EMBEDDERS
from stepwell.local.modelhost.provision import provide

# Each is one token, in all the models.
WORDS = ("the", "water", "city", "report", "of", "and", "people", "year", "market", "in", "new")
RUNS = 3


def prose(tokens: int) -> str:
    return " ".join(random.choices(WORDS, k=tokens))


@contextmanager
def model_host() -> Iterator[openai.OpenAI]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    key = secrets.token_urlsafe()
    command = [sys.executable, "-m", "stepwell.local.modelhost", "--port", str(port), "--chat"]
    with subprocess.Popen(command, env=os.environ | {"STEPWELL_MODEL_HOST_KEY": key}) as process:
        try:
            client = openai.OpenAI(base_url=f"http://127.0.0.1:{port}/v1", api_key=key)
            client.with_options(max_retries=10).models.list()
            yield client
        finally:
            process.terminate()


def time_answer(client: openai.OpenAI, model: str, prompt: str) -> tuple[float, float]:
    """Seconds to the first word, and tokens a second after it."""
    start = time.perf_counter()
    chunks = client.chat.completions.create(
        model=model,
        messages=[{"role": "user", "content": prompt}],
        max_tokens=32,
        stream=True,
        extra_body={"ignore_eos": True},
    )
    times = [time.perf_counter() for chunk in chunks if chunk.choices[0].delta.content]
    return times[0] - start, (len(times) - 1) / (times[-1] - times[0])


def texts_a_second(client: openai.OpenAI, model: str) -> float:
    texts = [prose(250) for _ in range(64)]
    start = time.perf_counter()
    client.embeddings.create(model=model, input=texts)
    return len(texts) / (time.perf_counter() - start)


def main() -> None:
    random.seed(1)
    model = provide(chat=True)
    with model_host() as client:
        print(f"{model}: first word with loading {time_answer(client, model, 'Hi')[0]:.1f} s")
        waits, paces = zip(
            *(time_answer(client, model, prose(670)) for _ in range(RUNS)), strict=True
        )
        print(f"700 new tokens: first word {median(waits):.1f} s, {median(paces):.1f} tokens/s")
        for name in EMBEDDERS:
            client.embeddings.create(model=name, input="load the model")
            print(
                f"{name}: {median(texts_a_second(client, name) for _ in range(RUNS)):.0f} texts/s"
            )


if __name__ == "__main__":
    main()
