import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

const server = process.env.REDRAFT_URL ?? "http://127.0.0.1:8000";
const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** Writes `name.gz` beside each asset, so that the server never compresses. */
const compressed: Plugin = {
  name: "compressed",
  writeBundle() {
    for (const name of readdirSync(here("dist/assets"))) {
      const path = here(`dist/assets/${name}`);
      writeFileSync(`${path}.gz`, gzipSync(readFileSync(path), { level: 9 }));
    }
  },
};

export default defineConfig({
  plugins: [react(), compressed],
  resolve: { alias: { "@": here("src") } },
  build: { reportCompressedSize: false, chunkSizeWarningLimit: 900 },
  server: { proxy: { "/graphql": { target: server, ws: true }, "/auth": { target: server } } },
});
