import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { run } from '../run/state';
import { isService, model } from '../store/model';
import { lazy } from '../ui/lazy';

const SafeMessages = lazy(async () => {
  const feature = await import('./SafeMessages');
  feature.start();
  return feature.SafeMessages;
});

/** From the first move on that is up to the world outside a service. */
export function PartnerAdvice(): JSX.Element | null {
  const seen = useMemo(() => ({ isService: !!model.value && isService(model.value), isAsked: false }), [model.value]);
  seen.isAsked ||= seen.isService && !!run.value?.view.moves.some((move) => move.isExternal);
  return seen.isAsked ? <SafeMessages /> : null;
}
