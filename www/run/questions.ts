/** Questions about an element that take a search: why it waits, how to get there, and how a call ends. */

import { signal } from '@preact/signals';
import type { Answer, Question } from '../../pkg/faultline';
import { createLane } from '../store/lane';
import { type Job, useJob } from '../store/useJob';
import { selected } from '../store/view';
import type { Call } from '../worker/connection';
import { followSteps } from './actions';
import { changeRun, type Run, run } from './state';

const searcher = createLane();

interface Asked {
  readonly kind: Question;
  readonly element: string;
  readonly run: Run;
}

const question = signal<Asked | undefined>(undefined);

/** The run is being moved by an answer, which should stay. */
let isFollowingAnswer = false;

export function ask(kind: Question, element: string): void {
  void changeRun((run) => {
    question.value = { kind, element, run };
    selected.value = element;
  });
}

export function dropQuestionAbout(element: string): void {
  if (question.peek()?.element === element) question.value = undefined;
}

/** An answer is about one point of the run, and goes when the user leaves that. */
export function startQuestions(): void {
  run.subscribe(() => {
    if (!isFollowingAnswer) question.value = undefined;
  });
}

async function answerAndFollow(call: Call, { kind, element, run }: Asked): Promise<Answer> {
  const answer = await call('ask', kind, run.line.run(run.position), element);
  if (answer.steps.length || answer.isFromStart) {
    isFollowingAnswer = true;
    await followSteps(run, answer.isFromStart ? 0 : run.position, answer.steps);
    isFollowingAnswer = false;
  }
  return answer;
}

export function useAnswer(element: string): Job<Answer> {
  const asked = question.value?.element === element ? question.value : undefined;
  return useJob(searcher, asked && ((call) => answerAndFollow(call, asked)), [asked]);
}
