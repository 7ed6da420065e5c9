models:
  main:
    provider: openai
    model: gpt-5-mini
    api_key_env: OPENAI_API_KEY
endpoints:
  bike-shop-app:
    url: http://127.0.0.1:8100/redraft
    secret_env: BIKE_SHOP_SECRET
    honours_isolation: true  # see `isolated` in adapter.py
agents:
  bike-shop:
    model: main
    endpoint: bike-shop-app
    instructions: |
      You answer the customers of a bike repair shop, briefly.
      Repairs are guaranteed for 3 months.
      The workshop is open from Tuesday to Saturday.
    tools:
      - name: repair_status
        description: Look up how far a repair is.
        writes: false
        parameters: &ticket
          type: object
          properties: {ticket: {type: string}}
          required: [ticket]
      - name: cancel_repair
        description: Cancel a repair.
        parameters: *ticket
    runs: conversations.jsonl
datasets:
  bike-questions:
    agent: bike-shop
    cases: cases.jsonl
