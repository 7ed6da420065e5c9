// Uses the API through a streaming client, and prints what came. Usage: node stream.js ws|sse URL KEY AGENT
import { createClient as sseClient } from "graphql-sse";
import { createClient as wsClient } from "graphql-ws";
import WebSocket from "ws";

const [transport, url, key, id] = process.argv.slice(2);
const credentials = { authorization: `Bearer ${key}` };
const client =
  transport === "ws"
    ? wsClient({
        url: url.replace(/^http/, "ws"),
        webSocketImpl: WebSocket,
        connectionParams: credentials,
      })
    : sseClient({ url, headers: credentials });

async function all(query) {
  const results = [];
  try {
    for await (const result of client.iterate({ query })) results.push(result);
  } catch (errors) {
    results.push({ errors });
  }
  return results;
}

const watch = (after) =>
  client.iterate({
    query: `subscription($id: ID!, $after: String) {
      agentChanged(id: $id, after: $after) { cursor kind }
    }`,
    variables: { id, after },
  });

const next = async (events) => (await events.next()).value.data.agentChanged;

const [{ data }] = await all("{ cursor }");
const live = watch(data.cursor);
const coming = next(live);
await all(`mutation { agentPublish(id: "${id}") { userErrors { code } } }`);
const first = await coming;
await live.return();

await all(`mutation {
  agentDraftUpdate(id: "${id}", revision: 1, spec: {instructions: "Be brief."}) { userErrors { code } }
}`);
const resumed = watch(first.cursor);
const second = await next(resumed);
const third = await next(resumed);
await resumed.return();

const [invalid] = await all("subscription { nothing }");
const [missing] = await all('subscription { agentChanged(id: "agt_0") { kind } }');
await client.dispose();

const codes = [invalid, missing].map((result) => result.errors[0].extensions.code);
console.log(JSON.stringify({ kinds: [first.kind, second.kind, third.kind], codes }));
