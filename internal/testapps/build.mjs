// Usage: node build.mjs SOURCE OUT. Bundles one app as OUT/app.js and OUT/app.css.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import react from "@vitejs/plugin-react";
import { build } from "vite";

const [input, outDir] = process.argv.slice(2);

await build({
  configFile: false,
  logLevel: "error",
  plugins: [react()],
  publicDir: false,
  build: {
    outDir,
    emptyOutDir: true,
    minify: false,
    reportCompressedSize: false,
    target: "chrome123",
    rolldownOptions: { input, output: { entryFileNames: "app.js", assetFileNames: "app.[ext]" } },
  },
});

// The page links the style sheet whether or not the app has one.
appendFileSync(join(outDir, "app.css"), "");
