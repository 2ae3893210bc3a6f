import base64
import io

import openai
import pytest
from PIL import Image, ImageDraw, ImageFont

LINES = ["Invoice 4711 is due in March", "Please pay by bank transfer", "Thank you for your order"]


def drawn(mode="RGB", paper="white", ink="black", lines=LINES):
    image = Image.new(mode, (460, 170), paper)
    for index, line in enumerate(lines):
        ImageDraw.Draw(image).text((20, 20 + 42 * index), line, ink, ImageFont.load_default(28))
    return image


def url_of(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"


def ask(host, url, **options):
    parts = [{"type": "text", "text": "Read it."}, {"type": "image_url", "image_url": {"url": url}}]
    messages = [{"role": "user", "content": parts}]
    return host.client.chat.completions.create(model="ocr", messages=messages, **options)


@pytest.mark.parametrize(
    "image",
    [
        pytest.param(drawn(), id="plain"),
        pytest.param(drawn().rotate(5, Image.BICUBIC, True, fillcolor="white"), id="crooked"),
        pytest.param(drawn().rotate(90, expand=True), id="on its side"),
        pytest.param(drawn().rotate(180), id="upside down"),
        pytest.param(drawn("RGBA", (0, 0, 0, 0)), id="dark on clear"),
        pytest.param(drawn("RGBA", (0, 0, 0, 0), "white"), id="light on clear"),
    ],
)
def test_lines_come_in_order_with_their_spaces(host, image):
    text = ask(host, url_of(image)).choices[0].message.content
    assert [line for line in text.splitlines() if line] == LINES


def test_it_streams_too(host):
    chunks = ask(host, url_of(drawn(lines=LINES[:1])), stream=True)
    assert "".join(chunk.choices[0].delta.content for chunk in chunks) == LINES[0]


@pytest.mark.parametrize("size", [(300, 200), (1, 1), (3, 5_000)])
def test_a_blank_image_has_no_text(host, size):
    assert ask(host, url_of(Image.new("L", size, "white"))).choices[0].message.content == ""


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("scan.png", "data URL"),
        ("data:image/png;base64,a", "base64"),
        ("data:image/png;base64,aGVsbG8=", "damaged"),
        (url_of(drawn())[:422], "damaged"),
        (url_of(Image.new("1", (9_000, 9_000))), "80 million pixels"),
    ],
    ids=["no data", "bad base64", "no image", "cut short", "too large"],
)
def test_an_unusable_image_is_told_the_cause(host, url, cause):
    with pytest.raises(openai.APIStatusError, match=cause) as refusal:
        ask(host, url)
    assert refusal.value.status_code in {400, 413}
