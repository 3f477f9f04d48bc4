/** The page's end of a worker. */

import { signal } from '@preact/signals';
import type { Checker, Progress } from '../../pkg/faultline';
import { Cancelled, Refusal } from './errors';
import { loadModule, variantFor } from './modules';
import type { Input, Method, Reply, Request, Variant } from './protocol';
// Inline, because a page opened from a file may start a worker only from a blob.
import CheckerWorker from './worker?worker&inline';

export type Call = <M extends Method>(method: M, ...args: Parameters<Checker[M]>) => Promise<ReturnType<Checker[M]>>;

/** A running worker. */
interface Link {
  readonly worker: Worker;
  readonly input: Input;
  /** The modules that it has been sent. */
  readonly variants: Set<Variant>;
  /** Keeps the calls in order while a module loads. */
  posted: Promise<void>;
}

/** One worker with one model. It starts at the first call, and again at the first call after `end`. */
export class Connection {
  /** How far the running call has come. */
  readonly progress = signal<Progress | undefined>(undefined);
  private link: Link | undefined;
  private waiting: { resolve: (value: never) => void; reject: (reason: unknown) => void }[] = [];

  constructor(private readonly input: () => Input) {}

  readonly call: Call = (method, ...args) =>
    new Promise((resolve, reject) => {
      const link = (this.link ??= this.start());
      const variant = link.input.needsFull ? 'full' : variantFor(method);
      const isFirst = !link.variants.has(variant);
      const post = async (): Promise<void> => {
        const setUp = isFirst ? { module: await loadModule(variant), input: link.input } : undefined;
        link.worker.postMessage({ variant, method, args, setUp } satisfies Request);
      };
      link.variants.add(variant);
      this.waiting.push({ resolve, reject });
      link.posted = link.posted.then(post).catch((error: unknown) => {
        if (link === this.link) this.end(error);
      });
    });

  /** A last call, after which the worker is ended, because it never gives memory back otherwise. */
  readonly callAndEnd: Call = async (method, ...args) => {
    const value = await this.call(method, ...args);
    this.end();
    return value;
  };

  /** Ends the worker, and fails the calls that still wait. */
  end(reason: unknown = new Cancelled()): void {
    if (this.link) this.link.worker.onmessage = null;
    this.link?.worker.terminate();
    this.link = undefined;
    this.progress.value = undefined;
    for (const { reject } of this.waiting.splice(0)) reject(reason);
  }

  private start(): Link {
    const { files, options, needsFull = false } = this.input();
    const worker = new CheckerWorker();
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.receive(data);
    worker.onerror = () =>
      this.end(new Error('The checker stopped, or could not be started. Your diagram is unchanged.'));
    return { worker, input: { files, options, needsFull }, variants: new Set(), posted: Promise.resolve() };
  }

  private receive(reply: Reply): void {
    this.progress.value = 'progress' in reply ? reply.progress : undefined;
    if ('value' in reply) this.waiting.shift()?.resolve(reply.value as never);
    else if ('error' in reply && reply.fatal) this.end(new Error(reply.error.message));
    else if ('error' in reply) this.waiting.shift()?.reject(new Refusal(reply.error));
  }
}
