# A made-up bicycle shop. Its agent, conversations and questions are made up too.
models:
  main:
    provider: local
    model: HuggingFaceTB/SmolLM3-3B
agents:
  support:
    model: main
    instructions_file: support.md
    model_settings: {temperature: 0, max_tokens: 40}
    runs: conversations.jsonl
datasets:
  support-questions:
    agent: support
    cases: cases.csv
