"""Clients for Jev and for OpenAI's chat completions. A useless answer raises `ValueError`."""

import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import Literal, NoReturn

import httpx
from pydantic import BaseModel, NonNegativeFloat, PositiveFloat

from judgefarm.model.errors import JudgefarmError
from judgefarm.model.record import Record
from judgefarm.model.trial import TRY_AGAIN
from judgefarm_kit.browser.connection import Fields

OPENAI = "https://api.openai.com/v1"
KEYS = {"jev": "TYPESAFE_API_KEY", "openai": "OPENAI_API_KEY"}


class ApiPrice(Record):
    """A model's prices, in US dollars for a million tokens."""

    input: NonNegativeFloat
    output: NonNegativeFloat = 0


class Endpoint(Record):
    api: Literal["jev", "openai"] = "openai"
    model: str
    base_url: str | None = None
    key_env: str | None = None
    timeout: PositiveFloat = 30
    price: ApiPrice | None = None
    body: Fields = {}
    """More fields for each request, such as `temperature`."""

    @property
    def key_variable(self) -> str:
        return self.key_env or KEYS[self.api]


class TokenCount(BaseModel):
    """Running totals, each of which becomes null once an answer leaves it out."""

    input_tokens: int | None = 0
    output_tokens: int | None = 0

    def add(self, read: int | None, written: int | None) -> None:
        for name, more in (("input_tokens", read), ("output_tokens", written)):
            so_far = getattr(self, name)
            setattr(self, name, None if so_far is None or more is None else so_far + more)

    def cost(self, price: ApiPrice | None) -> float | None:
        if price is None or self.input_tokens is None or self.output_tokens is None:
            return None
        return (self.input_tokens * price.input + self.output_tokens * price.output) / 10**6


class TransientError(JudgefarmError):
    """A timeout, a rate limit or a server's fault, which may pass."""

    def __init__(self, reason: str, retry_after: str | None = None) -> None:
        super().__init__(reason)
        self.wait_s = 0.0
        with suppress(ValueError):
            self.wait_s = max(0, float(retry_after or 0))


def abandon(reason: str) -> NoReturn:
    """Ends the driver, and has its attempt left out of the rates."""
    print(reason)
    sys.exit(TRY_AGAIN)


def _refused(status: int, headers: Mapping[str, str], body: str) -> NoReturn:
    reason = f"The model's API answered {status}: {' '.join(body.split())[:200]}"
    if status in (408, 429) or status >= 500:
        raise TransientError(reason, headers.get("retry-after"))
    abandon(reason)


class Jev:
    def __init__(self, endpoint: Endpoint, tokens: TokenCount) -> None:
        try:
            import typesafe_sdk
        except ImportError:
            abandon("Jev needs its SDK: pip install 'judgefarm[jev]'")
        if not (key := os.environ.get(endpoint.key_variable)):
            abandon(f"Jev needs a key. Name {endpoint.key_variable} in `pass_env`.")
        self._endpoint, self._tokens = endpoint, tokens
        self._client = typesafe_sdk.TypeSafeClient(
            api_key=key,
            model=endpoint.model,
            base_url=endpoint.base_url,
            timeout=endpoint.timeout,
            retry=typesafe_sdk.RetryPolicy(max_retries=0),
        )

    def choose(
        self, state: Fields, question: str, options: list[str], others: Mapping[str, str]
    ) -> Fields:
        import typesafe_sdk as sdk

        questions: dict[str, sdk.Choice | sdk.Noul] = {
            "choice": sdk.Choice(instructions=question, criteria=dict.fromkeys(options)),
            **{name: sdk.Noul(instructions=text) for name, text in others.items()},
        }
        try:
            reply = self._client.system_one(
                state=state, questions=questions, extra_body=self._endpoint.body
            )
        except sdk.TypeSafeAPIConnectionError as error:
            raise TransientError(str(error)) from error
        except sdk.TypeSafeAPIResponseValidationError as error:
            raise ValueError(str(error)) from error
        except sdk.TypeSafeAPIError as error:
            _refused(error.status, error.headers, str(error))
        self._tokens.add(reply.usage.input_tokens, reply.usage.output_tokens)
        chosen = {name: answer.choice for name, answer in reply.choices.items()}
        return {**chosen, **{name: answer.noul > 0.5 for name, answer in reply.nouls.items()}}


class Chat:
    def __init__(self, endpoint: Endpoint, tokens: TokenCount) -> None:
        self._endpoint, self._tokens = endpoint, tokens
        self._takes_schemas, key = True, os.environ.get(endpoint.key_variable)
        self._client = httpx.Client(
            base_url=endpoint.base_url or OPENAI,
            headers={"authorization": f"Bearer {key}"} if key else {},
            timeout=endpoint.timeout,
        )

    def choose(
        self, state: Fields, question: str, options: list[str], others: Mapping[str, str]
    ) -> Fields:
        fields = {"choice": f"{question} Copy one of the options.", **others}
        kinds = {"choice": {"type": "string"}, **{name: {"type": "boolean"} for name in others}}
        # A double quote would have to be escaped, which small models and some schemas get wrong.
        plain = {option.replace('"', "'"): option for option in options}
        schema = {
            "type": "object",
            "properties": kinds | {"choice": {"type": "string", "enum": list(plain)}},
            "required": list(kinds),
        }
        system = ["You operate a web browser.", *(f"`{n}`: {t}" for n, t in fields.items())]
        text = json.dumps(state | {"options": list(plain)}, ensure_ascii=False)
        reply = self.request("\n".join(system), text, schema)
        return reply | {"choice": plain.get(choice := str(reply.get("choice")), choice)}

    def request(self, instructions: str, text: str, schema: Fields) -> Fields:
        names = ", ".join(schema["properties"])
        messages = [
            {"role": "system", "content": f"{instructions}\nAnswer with a JSON object: {names}."},
            {"role": "user", "content": text},
        ]
        body = {"model": self._endpoint.model, "messages": messages, **self._endpoint.body}
        closed = schema | {"additionalProperties": False}
        form = {"name": "answer", "strict": True, "schema": closed}
        with_schema = {"response_format": {"type": "json_schema", "json_schema": form}}
        response = self._post(with_schema | body if self._takes_schemas else body)
        if response.status_code in (400, 422) and self._takes_schemas:
            self._takes_schemas, response = False, self._post(body)
        if not response.is_success:
            _refused(response.status_code, response.headers, response.text)
        match response.json():
            case {"choices": [{"message": {"content": str(content)}}, *_]} as whole:
                usage = whole.get("usage") or {}
                self._tokens.add(usage.get("prompt_tokens"), usage.get("completion_tokens"))
                # Some models wrap it in words or a code fence.
                return dict(json.JSONDecoder().raw_decode(content, content.index("{"))[0])
        raise ValueError("the answer holds no text")

    def _post(self, body: Fields) -> httpx.Response:
        try:
            return self._client.post("chat/completions", json=body)
        except httpx.TransportError as error:
            raise TransientError(f"{type(error).__name__}: {error}") from error
