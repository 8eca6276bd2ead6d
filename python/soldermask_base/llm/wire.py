"""One request through pydantic-ai, and each way that it can end as an `Outcome`."""

import warnings

import orjson
from anyio.from_thread import start_blocking_portal
from pydantic_ai import exceptions as errors
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelRequest, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings

from soldermask_base.llm.messages import Outcome, Reply, Request, Usage, finished_reply
from soldermask_base.llm.services import SERVICES, lacking

# Real text has about four characters a token. Far more means that the server dropped part of the
# prompt to fit its context, which Ollama does without saying so.
_MOST_CHARACTERS_A_TOKEN = 8
# The smallest context that such a server cuts to; a shorter count is taken at its word.
_SMALLEST_CONTEXT = 1024

# The first match counts, so subclasses come before their parents.
_FAILURES: tuple[tuple[type[Exception], Outcome], ...] = (
    (errors.ModelSchemaTooComplexError, Outcome.SCHEMA_TOO_BIG),
    (errors.ModelContextWindowExceededError, Outcome.PROMPT_TOO_LONG),
    (errors.ModelRateLimitError, Outcome.RATE_LIMITED),
    (errors.ModelTimeoutError, Outcome.TIMEOUT),
    (errors.ModelRequestTimeout, Outcome.TIMEOUT),
    (errors.ModelQuotaExceededError, Outcome.REJECTED),
    (errors.ModelRequestRejectedError, Outcome.REJECTED),
    (errors.UserError, Outcome.REJECTED),
    (errors.ContentFilterError, Outcome.REFUSED),
)

# Reasoning models take no temperature. The library then leaves it out, which is what we want.
warnings.filterwarnings("ignore", message="Sampling parameters .* not supported")


def call(kind: str, model_name: str, request: Request, *, timeout: float, retries: int) -> Reply:
    if variable := lacking(kind):
        return Reply(Outcome.REJECTED, detail=f"{variable} is not set where the request is made")
    key = SERVICES[kind].key()
    if not (key.isascii() and key.isprintable()):
        return Reply(Outcome.REJECTED, detail="the key holds a character that no key has")
    settings = ModelSettings(
        max_tokens=request.max_tokens, timeout=timeout, request_timeout=timeout, max_retries=retries
    )
    if request.temperature is not None:
        settings["temperature"] = request.temperature
    # A loop of its own, so that this works under a notebook's or a server's running loop too.
    with start_blocking_portal() as portal:
        reply: Reply = portal.call(_ask, kind, model_name, request, settings)
    return reply


async def _ask(kind: str, model_name: str, request: Request, settings: ModelSettings) -> Reply:
    message = ModelRequest.user_text_prompt(request.prompt, instructions=request.system or None)
    try:
        async with _model(kind, model_name) as model:
            response = await model_request(
                model,
                [message],
                model_settings=settings,
                model_request_parameters=_output_format(request),
            )
    # A ValueError is a body that is not the protocol's, such as a proxy's page.
    except (errors.AgentRunError, errors.UserError, ValueError) as error:
        return Reply(_failure(error, request), detail=str(error))
    return _read(response, request)


def _model(kind: str, name: str) -> Model:
    key, url = SERVICES[kind].key(), SERVICES[kind].url()
    if kind == "gemini":
        from google.genai.types import HttpRetryOptions
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        google = GoogleProvider(api_key=key, base_url=url, retry_options=HttpRetryOptions())
        return GoogleModel(name, provider=google)
    if kind == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        return AnthropicModel(name, provider=AnthropicProvider(api_key=key, base_url=url))
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    # With no key given, the client would send OPENAI_API_KEY to the local server.
    return OpenAIChatModel(name, provider=OpenAIProvider(api_key=key or "none", base_url=url))


def _output_format(request: Request) -> ModelRequestParameters:
    if request.schema is None:
        return ModelRequestParameters()
    # The library edits each node in place, so no two places may share one.
    schema = orjson.loads(orjson.dumps(request.schema))
    output = OutputObjectDefinition(schema, name=request.safe_label, strict=True)
    return ModelRequestParameters(output_mode="native", output_object=output)


def _failure(error: Exception, request: Request) -> Outcome:
    # llama.cpp's name for it, which the library does not know.
    if "exceed_context_size_error" in str(error):
        return Outcome.PROMPT_TOO_LONG
    outcome = next((it for kind, it in _FAILURES if isinstance(error, kind)), Outcome.UNAVAILABLE)
    # Gemini refuses a large schema with a bare INVALID_ARGUMENT, so any 400 that is not put down
    # to the key, the model's name or the account is taken for one.
    unexplained = (
        outcome is Outcome.REJECTED
        and isinstance(error, errors.ModelHTTPError)
        and error.status_code == 400
        and not isinstance(
            error,
            errors.ModelAuthenticationError
            | errors.ModelNotFoundError
            | errors.ModelQuotaExceededError,
        )
    )
    return Outcome.SCHEMA_TOO_BIG if unexplained and request.schema is not None else outcome


def _read(response: ModelResponse, request: Request) -> Reply:
    usage = Usage(response.usage.input_tokens, response.usage.output_tokens)
    text, details = response.text or "", response.provider_details or {}
    reason = details.get("refusal") or details.get("block_reason") or details.get("finish_reason")

    def failed(outcome: Outcome, detail: str) -> Reply:
        return Reply(outcome, text, usage=usage, detail=detail)

    if response.finish_reason == "length":
        return failed(Outcome.CUT_OFF, f"cut off after {usage.output_tokens} tokens")
    if response.finish_reason in ("content_filter", "error"):
        return failed(Outcome.REFUSED, f"the model gave no answer: {reason}")
    sent = len(request.system) + len(request.prompt)
    if _SMALLEST_CONTEXT <= usage.input_tokens < sent / _MOST_CHARACTERS_A_TOKEN:
        return failed(
            Outcome.PROMPT_TOO_LONG,
            f"the server read only {usage.input_tokens} tokens of {sent} characters; "
            "raise its context size",
        )
    return finished_reply(request, text, usage)
