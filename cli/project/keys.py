"""Which environment variable holds a model's key."""

from rules.project import ModelEntry

# Every other provider's variable is its name followed by _API_KEY.
_USUAL = {
    "local": (),
    "ollama": (),
    "vllm": (),
    "azure": ("AZURE_OPENAI_API_KEY",),
    "bedrock": ("AWS_BEARER_TOKEN_BEDROCK",),
    "cloudflare": ("CLOUDFLARE_API_TOKEN",),
    "cohere": ("CO_API_KEY",),
    "google": ("GOOGLE_API_KEY", "GEMINI_API_KEY"),
    "heroku": ("HEROKU_INFERENCE_KEY",),
    "huggingface": ("HF_TOKEN",),
    "snowflake": ("SNOWFLAKE_TOKEN",),
    "vercel": ("VERCEL_AI_GATEWAY_API_KEY",),
}


def key_variables(entry: ModelEntry) -> tuple[str, ...]:
    """The variables to try. A provider's usual key never goes to another address unasked."""
    if entry.api_key_env:
        return (entry.api_key_env,)
    if entry.base_url:
        return ()
    family = entry.provider.split("-")[0]
    return _USUAL.get(family, (f"{family.upper()}_API_KEY",))
