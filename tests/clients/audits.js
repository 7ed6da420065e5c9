// Prints the result of every GraphQL-over-HTTP audit. Usage: node audits.js URL KEY
import { auditServer } from "graphql-http";

const [url, key] = process.argv.slice(2);

const fetchFn = (address, options = {}) =>
  fetch(address, { ...options, headers: { ...options.headers, authorization: `Bearer ${key}` } });

const results = await auditServer({ url, fetchFn });
console.log(JSON.stringify(results.map(({ name, status, reason }) => ({ name, status, reason }))));
