/** bpmn-js copies only what it has a schema for. Here a pasted element has all that the original had. */

import { FIRST } from '../diagram/viewer';
import type { Modeler } from './modeler';

interface Parsed {
  readonly $attrs?: Record<string, string>;
  readonly $parent?: Parsed;
  readonly $descriptor?: { isGeneric?: boolean };
}

/** References to what stands at the top of the file, and so is not copied along. */
const SHARED = ['operationRef', 'itemSubjectRef', 'dataStoreRef', 'evaluatesToTypeRef', 'categoryValueRef'];

/** The prefixes that elements between this one and the root declare. */
function localPrefixes({ $parent: parent }: Parsed): Record<string, string> {
  if (!parent?.$parent) return {};
  const declared = Object.entries(parent.$attrs ?? {}).filter(([name]) => name.startsWith('xmlns:'));
  return { ...localPrefixes(parent), ...Object.fromEntries(declared) };
}

export function copyVendorParts(modeler: Modeler): void {
  // Nothing edits a vendor's element, so a copy can share it with the original.
  modeler.on('moddleCopy.canCopyProperty', (event: { property?: Parsed; propertyName: string }) =>
    event.property?.$descriptor?.isGeneric || SHARED.includes(event.propertyName) ? event.property : undefined,
  );
  modeler.on('moddleCopy.canCopyProperties', FIRST, (event: { sourceElement: Parsed; targetElement: Parsed }) => {
    const { sourceElement: source, targetElement: target } = event;
    Object.assign(target.$attrs ?? {}, localPrefixes(source), source.$attrs);
  });
}
