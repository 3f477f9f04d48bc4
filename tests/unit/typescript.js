// Module hooks for Node 20, which cannot strip types by itself. They use the compiler that Vite builds the page with.
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { transformWithOxc } from 'vite';

const isTypeScript = (url = '') => url.endsWith('.ts');

/** The page's imports have no extension. */
export function resolve(specifier, context, next) {
  if (!isTypeScript(context.parentURL) || !specifier.startsWith('.')) return next(specifier, context);
  const extension = existsSync(new URL(`${specifier}.ts`, context.parentURL)) ? '.ts' : '.js';
  return next(specifier + extension, context);
}

export async function load(url, context, next) {
  if (!isTypeScript(url)) return next(url, context);
  const path = fileURLToPath(url);
  const { code } = await transformWithOxc(readFileSync(path, 'utf8'), path);
  return { format: 'module', source: code, shortCircuit: true };
}
