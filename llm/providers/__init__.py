"""Redraft's requests, replies and failures in the terms of each protocol, and back."""

LOCAL = "local"

CHAT_ENDPOINTS = {
    "cohere": "https://api.cohere.ai/compatibility/v1",
    "groq": "https://api.groq.com/openai/v1",
    "huggingface": "https://router.huggingface.co/v1",
    "mistral": "https://api.mistral.ai/v1",
    "xai": "https://api.x.ai/v1",
}
"""Providers that are called on their chat-completions API, which the address guard can carry."""

PROVIDERS = frozenset(
    {
        *(LOCAL, "openai", "openai-chat", "openai-responses", "anthropic", "google"),
        *("google-cloud", "azure", "azure-responses", "bedrock-mantle", "alibaba", "cerebras"),
        *("cloudflare", "crusoe", "deepseek", "fireworks", "github-copilot", "heroku", "litellm"),
        *("meta", "moonshotai", "nebius", "ollama", "openrouter", "otari", "ovhcloud"),
        *("sambanova", "snowflake", "stav", "together", "vercel", "vllm", "zai"),
        *CHAT_ENDPOINTS,
    }
)
"""Those that write text and take a key. Others would use the sign-ins of the server's account."""
