/** What the page and a worker say to each other. The calls are the methods of the module's `Checker`. */

import type { Checker, Error as InputError, Options, Progress } from '../../pkg/faultline';

export type Method = Exclude<keyof Checker, 'free' | symbol>;

export interface ModelFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** Files as the core takes them. */
export function namesAndContents(files: readonly ModelFile[]): [names: string[], contents: Uint8Array[]] {
  return [files.map(({ name }) => name), files.map(({ bytes }) => bytes)];
}

/** All that a worker needs to know. The first file is the main one. */
export interface Input {
  readonly files: readonly ModelFile[];
  readonly options: Partial<Options>;
  /** Only the full module reads anything but BPMN processes and collaborations. */
  readonly needsFull?: boolean;
}

/** The lean module has what the first verdicts and steps need. The full one has everything, and is fetched later. */
export type Variant = 'lean' | 'full';

/** The first call on each variant brings its module. */
export interface Request {
  variant: Variant;
  method: Method;
  args: unknown[];
  setUp?: { module: WebAssembly.Module; input: Input };
}

/** Each call gets one `value` or `error`, in order. After a `fatal` error the worker is of no more use. */
export type Reply = { progress: Progress } | { value: unknown } | { error: InputError; fatal: boolean };
