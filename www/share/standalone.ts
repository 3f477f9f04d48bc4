/** One HTML file that holds the whole debugger and a view, and works from disk. */

import { baseName } from '../store/names';
import { newPage, pageText } from './page';
import { CARRIER } from './received';
import { packView } from './view';

const POLICY =
  "script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob: data:; connect-src blob: data:; img-src blob: data:; font-src data:";

/** The address that links begin with. A file remembers the site that made it. */
export function site(): string {
  return document.getElementById(CARRIER)?.dataset.site ?? location.href.replace(/#.*/, '');
}

/** A file of the build. A self-contained file has it inside. */
async function builtFile(name: string): Promise<string> {
  const own = document.getElementById(name)?.textContent;
  if (own) return own;
  const response = await fetch(new URL(name, location.href)).catch(() => undefined);
  // Some hosts answer a missing file with their start page.
  if (!response?.ok || response.headers.get('content-type')?.includes('html'))
    throw new Error(`The site did not deliver ${name}. Check your connection and try again.`);
  return response.text();
}

export async function standaloneFile(): Promise<string> {
  const [script, style, view] = await Promise.all([
    builtFile('standalone.js'),
    builtFile('standalone.css'),
    packView(),
  ]);
  const { page, add } = newPage(`${baseName()} · Faultline`, POLICY);
  add(page.head, 'style', style).id = 'standalone.css';
  add(page.body, 'div').id = 'app';
  const carrier = add(page.body, 'script', view);
  Object.assign(carrier, { id: CARRIER, type: 'text/plain' }).dataset.site = site();
  // Inside a script element, HTML gives these two a meaning even within a string.
  add(page.body, 'script', script.replace(/<(?=\/script|!--)/gi, '\\x3C')).id = 'standalone.js';
  return pageText(page);
}
