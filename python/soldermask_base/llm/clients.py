"""pydantic-ai's client for each kind of service, and its settings for one try."""

from typing import TYPE_CHECKING, cast

from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings, ThinkingEffort

from soldermask_base.llm.manner import Manner
from soldermask_base.llm.messages import Effort, Request
from soldermask_base.llm.services import SERVICES

if TYPE_CHECKING:
    from pydantic_ai.models.openai import OpenAIResponsesModelSettings

# The levels for which Ollama, vLLM and llama.cpp share another name.
_LOCAL_EFFORTS = {Effort.OFF: "none", Effort.MAX: "high"}


def client(kind: str, name: str, manner: Manner) -> Model:
    key, url = SERVICES[kind].key(), SERVICES[kind].url()
    if kind == "gemini":
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        return GoogleModel(name, provider=GoogleProvider(api_key=key, base_url=url))
    if kind == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        return AnthropicModel(name, provider=AnthropicProvider(api_key=key, base_url=url))
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    # With no key given, the client would send OPENAI_API_KEY to the local server.
    provider = OpenAIProvider(api_key=key or "none", base_url=url)
    if manner.responses_api:
        return OpenAIResponsesModel(name, provider=provider)
    # A stream that breaks off must not pass for a reply that the model ended.
    profile = OpenAIModelProfile(openai_chat_streaming_requires_finish_reason=True)
    if kind == "local":
        # OpenAI's own rules for schemas do not apply, and Ollama reads only `max_tokens`.
        profile["json_schema_transformer"] = None
        profile["openai_chat_supports_max_completion_tokens"] = False
    return OpenAIChatModel(name, provider=provider, profile=profile)


def settings(kind: str, request: Request, manner: Manner, timeout: float) -> ModelSettings:
    # The vendors' clients do not retry: one ignores the wait that is named, and none reports it.
    chosen = ModelSettings(timeout=timeout, max_retries=0)
    if manner.limit:
        chosen["max_tokens"] = manner.limit
    if request.temperature is not None:
        chosen["temperature"] = request.temperature
    if manner.native_tools and request.must_answer:
        chosen["tool_choice"] = "none"
    if manner.responses_api:
        # By default OpenAI keeps what is said through this protocol.
        cast("OpenAIResponsesModelSettings", chosen)["openai_store"] = False
    if effort := manner.effort:
        if kind == "local":
            chosen["extra_body"] = {"reasoning_effort": _LOCAL_EFFORTS.get(effort, effort.value)}
        else:
            level = cast(ThinkingEffort, effort.value)
            chosen["thinking"] = False if effort is Effort.OFF else level
    return chosen
