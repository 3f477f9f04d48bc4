// A static server for dist/.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const DIST = fileURLToPath(new URL('../dist', import.meta.url));
const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/**
 * @param {number} port
 * @param {string} base The path at which the site appears.
 * @param {string} folder The built site.
 * @returns {Promise<import('node:http').Server>} The server, once it listens.
 */
export async function serve(port, base = '/', folder = DIST) {
  const server = createServer(async (request, response) => {
    try {
      // Parsing resolves every `..`, and the site's names need no decoding.
      const { pathname } = new URL(request.url, 'http://127.0.0.1');
      if (!pathname.startsWith(base)) throw new Error('Outside the site');
      const file = join(folder, pathname.slice(base.length) || 'index.html');
      const body = await readFile(file);
      response.writeHead(200, { 'content-type': TYPES[extname(file)] ?? 'application/octet-stream' }).end(body);
    } catch {
      response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found\n');
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server;
}
