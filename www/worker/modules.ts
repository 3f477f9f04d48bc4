/** The two WebAssembly modules. Each is compiled once, for all workers. */

import fullUrl from '../../pkg/faultline_bg.wasm?url';
import { Checker as LeanChecker } from '../../pkg/lean/faultline';
import leanUrl from '../../pkg/lean/faultline_bg.wasm?url';
import type { Method, Variant } from './protocol';

const compiled: Partial<Record<Variant, Promise<WebAssembly.Module>>> = {};

export const variantFor = (method: Method): Variant => (method in LeanChecker.prototype ? 'lean' : 'full');

/** Not by streaming, which fails on hosts that do not know the media type. */
async function compile(variant: Variant): Promise<WebAssembly.Module> {
  const response = await fetch(variant === 'lean' ? leanUrl : fullUrl);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** After a failure, the next call tries again. */
export function loadModule(variant: Variant): Promise<WebAssembly.Module> {
  return (compiled[variant] ??= compile(variant).catch((cause: unknown) => {
    compiled[variant] = undefined;
    throw new Error('The checker could not be loaded. Check your connection and try again.', { cause });
  }));
}
