// Loads the page's TypeScript into Node. A module that needs Vite's own imports, such as a worker, cannot be loaded.
import { register } from 'node:module';

register('./typescript.js', import.meta.url);

/** A module of www/, such as 'run/history'. */
export const source = (path) => import(`../../www/${path}.ts`);
