import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

interface NumberFieldProps {
  /** Undefined leaves the field empty. */
  value: number | undefined;
  min: number;
  max: number;
  required?: boolean;
  placeholder?: string;
  /** Turns any entry, even NaN, into a valid one. Without it, the browser explains an invalid entry. */
  correct?: (entered: number) => number;
  /** Gets each finished entry that is valid. Once it has ended, the field shows `value` again. */
  onChange: (value: number | undefined) => unknown;
}

/**
 * A field for a whole number that is too costly to apply at each key. Preact would reset a `value` attribute at every
 * render, so the field is written by hand, and only while the user has no entry under way.
 */
export function NumberField({ value, correct, onChange, ...attributes }: NumberFieldProps): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const [isTyping, setTyping] = useState(false);
  const [pendingChanges, setPendingChanges] = useState(0);
  const isAtRest = !isTyping && !pendingChanges;

  useLayoutEffect(() => {
    if (field.current && isAtRest) field.current.value = String(value ?? '');
  }, [value, isAtRest]);

  async function commit(input: HTMLInputElement): Promise<void> {
    if (correct) input.valueAsNumber = correct(input.valueAsNumber);
    if (!input.reportValidity()) return;
    setTyping(false);
    setPendingChanges((pending) => pending + 1);
    try {
      await onChange(input.value ? input.valueAsNumber : undefined);
    } finally {
      setPendingChanges((pending) => pending - 1);
    }
  }

  return (
    <input
      {...attributes}
      ref={field}
      type="number"
      onInput={() => setTyping(true)}
      onChange={({ currentTarget }) => void commit(currentTarget)}
      onBlur={() => setTyping(false)}
    />
  );
}
