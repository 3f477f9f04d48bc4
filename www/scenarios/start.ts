import { array, string } from 'valibot';
import { fileFromText } from '../store/files';
import { keepPart } from '../store/parts';
import { importScenarios } from './actions';
import { ownScenarios, startStoring } from './storage';

export function startScenarios(): void {
  startStoring();
  // The user's own are in the browser's storage, so only a link or a file has to carry them.
  keepPart('scenarios', {
    shape: array(string()),
    save: (audience) => (audience === 'others' ? ownScenarios.peek().map(({ text }) => text) : undefined),
    restore(texts = []) {
      const files = texts.map((text) => fileFromText('A shared scenario', text));
      // Later, when the stepper has the new model.
      queueMicrotask(() => void importScenarios(files));
    },
  });
}
