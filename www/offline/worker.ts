/**
 * The service worker, which keeps a copy of the site. A new version waits until the tabs of the old one are closed,
 * because they may still ask for its parts. The page itself comes from the network while there is one, so until then
 * the old worker serves tabs of both versions, from both copies.
 */

/** Filled in by the build. */
declare const SITE: { files: string[]; version: string };

/** TypeScript has the types of a page or of a service worker, never both. */
interface WorkerEvent {
  readonly request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const self: {
  readonly registration: ServiceWorkerRegistration;
  readonly clients: { claim(): Promise<void> };
  addEventListener(type: 'install' | 'activate' | 'fetch', listener: (event: WorkerEvent) => void): void;
};

const { scope } = self.registration;
/** Other copies of the site may share the origin. */
const PREFIX = `faultline ${scope} `;
const NAME = PREFIX + SITE.version;

/** The name of an asset changes with its content. */
const isAsset = (path: string): boolean => path.startsWith('assets/');

async function storeCopy(): Promise<void> {
  const addresses = SITE.files.map((path) => (path === 'index.html' ? './' : path));
  const requests = addresses.map((path) => new Request(path, { cache: isAsset(path) ? 'force-cache' : 'no-cache' }));
  await (await caches.open(NAME)).addAll(requests);
}

/** The copies of the site, in the order in which they were made. */
const copies = async (): Promise<string[]> => (await caches.keys()).filter((name) => name.startsWith(PREFIX));

async function takeOver(): Promise<void> {
  const old = (await copies()).filter((name) => name !== NAME);
  await Promise.all([self.clients.claim(), ...old.map((name) => caches.delete(name))]);
}

/** From the newest copy that has it. A copy is whole or empty, since `addAll` stores all or nothing. */
async function fromCopy(path: string): Promise<Response | undefined> {
  for (const cacheName of (await copies()).reverse()) {
    const found = await caches.match(scope + path.replace(/^index\.html$/, ''), { cacheName, ignoreVary: true });
    if (found) return found;
  }
}

async function answer(request: Request, path: string): Promise<Response> {
  const copy = await fromCopy(path);
  if (!copy) return fetch(request);
  return isAsset(path) ? copy : fetch(request).catch(() => copy);
}

self.addEventListener('install', (event) => event.waitUntil(storeCopy()));
self.addEventListener('activate', (event) => event.waitUntil(takeOver()));
self.addEventListener('fetch', (event) => {
  const path = event.request.url.slice(scope.length).replace(/[?#].*/, '');
  if (event.request.url.startsWith(scope) && (!path || isAsset(path) || SITE.files.includes(path)))
    event.respondWith(answer(event.request, path));
});

export {};
