import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'vite';
import { maxFileBytes } from './package/node.js';

// Nothing may come from or go to another host, and no text may run as code. bpmn-js writes style attributes.
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self' blob:",
  "connect-src 'self'",
  "img-src 'self' data: blob:",
  "font-src 'self' data:",
  "style-src 'self' 'unsafe-inline'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

// In the page itself, because a static host sends no headers of ours.
const contentSecurityPolicy = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: (html) =>
    html.replace(/<meta charset.*>/, `$&\n    <meta http-equiv="Content-Security-Policy" content="${POLICY}" />`),
};

/** One classic script, added to the built site. */
const script = (name, entry) => ({
  outDir: '../dist',
  emptyOutDir: false,
  copyPublicDir: false,
  reportCompressedSize: false,
  lib: { entry, name: 'faultline', formats: ['iife'], fileName: () => `${name}.js`, cssFileName: name },
});

/** The files of the built site, and a name that changes with any of them. */
function builtSite() {
  const dist = join(import.meta.dirname, 'dist');
  const paths = readdirSync(dist, { recursive: true }).filter((path) => statSync(join(dist, path)).isFile());
  const hash = paths.sort().reduce((hash, path) => hash.update(readFileSync(join(dist, path))), createHash('sha256'));
  return { files: paths.map((path) => path.replaceAll('\\', '/')), version: hash.digest('hex').slice(0, 16) };
}

const MODES = {
  // The page with the full module inside it. A self-contained HTML file is made from this.
  standalone: () => ({
    build: script('standalone', 'main.tsx'),
    resolve: { alias: [{ find: /^(.*\/pkg)\/lean\//, replacement: '$1/' }] },
    // dmn-js reads this, and Vite leaves it as it is in a library.
    define: { 'process.env.NODE_ENV': '"production"' },
  }),
  offline: () => ({ build: script('offline', 'offline/worker.ts'), define: { SITE: builtSite() } }),
};

const site = () => ({
  build: { outDir: '../dist', emptyOutDir: true, assetsInlineLimit: 0, reportCompressedSize: false },
  plugins: [contentSecurityPolicy],
});

export default defineConfig(({ mode }) => {
  const { build, resolve, define, ...rest } = (MODES[mode] ?? site)();
  return {
    root: 'www',
    base: './',
    worker: { format: 'iife' },
    define: { MAX_FILE_BYTES: maxFileBytes(), ...define },
    build: { target: 'es2022', ...build },
    // The modeler's menus would build their nodes with our Preact and render them with an older one, and so stay empty.
    resolve: { dedupe: ['preact'], ...resolve },
    ...rest,
  };
});
