/** Questions about an element that take a search: why it waits, how to get there, and how a call ends. */

import { signal } from '@preact/signals';
import type { Answer, Question } from '../../pkg/faultline';
import { createLane } from '../store/lane';
import { type Job, useJob } from '../store/useJob';
import { selected } from '../store/view';
import type { Call } from '../worker/connection';
import { follow } from './actions';
import { change, type Run, run } from './state';

const searcher = createLane();

export const question = signal<{ kind: Question; element: string; run: Run } | undefined>(undefined);

let isFollowing = false;

export function ask(kind: Question, element: string): void {
  void change((run) => {
    question.value = { kind, element, run };
    selected.value = element;
    return Promise.resolve();
  });
}

// An answer is about one point of the run.
run.subscribe(() => {
  if (!isFollowing) question.value = undefined;
});

export function useAnswer(element: string): Job<Answer> {
  const asked = question.value?.element === element ? question.value : undefined;
  const work = async (call: Call, kind: Question, run: Run): Promise<Answer> => {
    const answer = await call('ask', kind, run.line.run(run.position), element);
    if (answer.steps.length || answer.isFromStart) {
      isFollowing = true;
      await follow(run, answer.isFromStart ? 0 : run.position, answer.steps);
      isFollowing = false;
    }
    return answer;
  };
  return useJob(searcher, asked && ((call) => work(call, asked.kind, asked.run)), [asked]);
}
