/** Holds one model and answers calls about it. A call runs to its end: the page cancels by ending the worker. */

import * as full from '../../pkg/faultline';
import type { Checker, Error as InputError, Progress } from '../../pkg/faultline';
import * as lean from '../../pkg/lean/faultline';
import { type Input, namesAndContents, type Reply, type Request, type Variant } from './protocol';

const PROGRESS_INTERVAL_MS = 100;

const checkers: Partial<Record<Variant, Promise<Partial<Checker>>>> = {};
let queue = Promise.resolve();
let lastProgress = 0;

function send(reply: Reply): void {
  postMessage(reply);
}

function report(progress: Progress): void {
  if (performance.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
  lastProgress = performance.now();
  send({ progress });
}

async function open(
  variant: Variant,
  module: WebAssembly.Module,
  { files, options }: Input,
): Promise<Partial<Checker>> {
  const bindings = variant === 'lean' ? lean : full;
  await bindings.default({ module_or_path: module });
  return new bindings.Checker(...namesAndContents(files), options, report);
}

/** The core throws plain objects about the input. A real `Error` means that the module itself broke down. */
function failure(thrown: unknown): Reply {
  if (!(thrown instanceof Error)) return { error: thrown as InputError, fatal: false };
  const message = `The checker stopped, perhaps for lack of memory (${thrown.message}). Your diagram is unchanged.`;
  return { error: { message, position: undefined }, fatal: true };
}

async function answer({ variant, method, args, setUp }: Request): Promise<void> {
  try {
    if (setUp) checkers[variant] = open(variant, setUp.module, setUp.input);
    const checker = await checkers[variant];
    send({ value: (checker?.[method] as (...args: unknown[]) => unknown).apply(checker, args) });
  } catch (thrown) {
    send(failure(thrown));
  }
}

onmessage = ({ data }: MessageEvent<Request>) => {
  queue = queue.then(() => answer(data));
};
