"""A language model behind any server that speaks OpenAI's protocol for chat completions."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from nifcat.linking.service import FoundLink, Key, Passage, PassageError, Request, Service

DEFAULT_PROMPT = Path(__file__).with_name("chat-prompt.txt")
_PLACEHOLDER = re.compile(r"\{(text|language)\}")


def make_request(passage: Passage, parameters: Mapping[str, str]) -> Request:
    settings = dict(parameters)
    model, prompt = settings.pop("model"), settings.pop("prompt")
    if "{text}" not in prompt:
        prompt = prompt.rstrip() + "\n\n{text}"
    # One pass, so that a placeholder inside the text stays text.
    content = _PLACEHOLDER.sub(lambda found: getattr(passage, found[1]), prompt)
    body = {name: _parse_setting(value) for name, value in settings.items()}
    body |= {"model": model, "messages": [{"role": "user", "content": content}]}
    return {"data": json.dumps(body).encode(), "headers": {"Content-Type": "application/json"}}


def _parse_setting(value: str) -> object:
    try:
        return json.loads(value)
    except ValueError:
        return value


def read_reply(body: bytes, passage: Passage) -> list[FoundLink]:
    # `nifcat link --help` loads every adapter, and should not wait for the readers.
    from nifcat.linking.model_answers import read_answer

    choice = json.loads(body)["choices"][0]
    if choice.get("finish_reason") == "length":
        raise PassageError(
            "the model was cut off. Lower --max-chars, or raise --param max_tokens=N"
        )
    return read_answer(choice["message"]["content"] or "", passage)


SERVICES = [
    Service(
        name="chat",
        make_request=make_request,
        read_reply=read_reply,
        path="/chat/completions",
        parameters={"temperature": "0"},
        default_prompt=DEFAULT_PROMPT,
        key=Key(variable="NIFCAT_CHAT_KEY"),
        longest=2000,
        counts_utf16=False,
    )
]
