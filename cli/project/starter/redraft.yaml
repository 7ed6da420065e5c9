# A Redraft project. The shop, its conversations and its cases are made up: replace them with yours.
#
#   redraft apply --publish     load this file
#   redraft improve support     suggest changes, and test them on held-out cases
#   redraft pull                write the changes that you accepted back into this file

models:
  main:
    provider: openai    # or anthropic, google, openrouter, local and many others
    model: gpt-5-mini
    # `redraft apply` reads the key from the provider's usual variable, here OPENAI_API_KEY,
    # and stores it encrypted. To use another variable, or a key with base_url:
    # api_key_env: MY_KEY
    # For an OpenAI-compatible server such as Ollama, with prices in USD per million tokens:
    # base_url: http://127.0.0.1:11434/v1
    # input_price: 0
    # output_price: 0
    # context_tokens: 32000

agents:
  support:
    model: main
    # Or keep the text in a file of its own, with instructions_file: prompts/support.md
    instructions: |
      You answer customers of Larkspur Cycles, an online bicycle shop.
      Keep answers short and friendly.

      Unused items can be returned within 14 days.
      Shipping costs $6, and is free for orders over $80.
      Delivery takes 3 to 5 working days.
    # Documents to search, skills and context files are named here, and described further down:
    # knowledge: [handbook]
    # skills: [repairs]
    monthly_budget_usd: 20
    # Rated answers of this agent: the evidence that suggestions are written from.
    runs: conversations.jsonl

# knowledge:
#   handbook:
#     documents: docs/    # Markdown, text, HTML and PDF
# skills:
#   repairs:
#     description: How to book a repair
#     body_file: skills/repairs.md

datasets:
  support-questions:
    agent: support
    # About half of the cases are held out: they test a change, and are never read to write one.
    cases: cases.csv
    # Added to every case.
    checks:
      - {type: length, max: 800}
