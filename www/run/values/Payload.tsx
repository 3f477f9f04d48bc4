/** Takes the values of a run from JSON. */
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { explain } from '../../store/alerts';
import { givenValues } from '../given';
import { stepper } from '../state';

export function Payload({ onClose }: { onClose: () => void }): JSX.Element {
  const field = useRef<HTMLTextAreaElement>(null);
  const [error, setError] = useState<string>();
  useLayoutEffect(() => field.current?.focus(), []);
  const use = async (): Promise<void> => {
    givenValues.value = Object.fromEntries(await stepper.call('readPayload', field.current?.value ?? ''));
    onClose();
  };
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    use().catch((refusal: unknown) => setError(explain(refusal)));
  };
  return (
    <form class="card stack payload" onSubmit={onSubmit}>
      <textarea
        ref={field}
        class="mono"
        rows={5}
        required
        aria-label="JSON payload"
        placeholder={'{ "amount": 1200, "customer": { "tier": "gold" } }'}
        spellcheck={false}
      />
      {error && (
        <p class="callout bad" role="alert">
          {error}
        </p>
      )}
      <div class="row">
        <button class="primary small">Use these values</button>
        <button type="button" class="small quiet" onClick={onClose}>
          Cancel
        </button>
      </div>
    </form>
  );
}
