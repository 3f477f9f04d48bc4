/**
 * Every step that the user has taken, as a tree. Its nodes are *moments*, and a path from its root is a *line*. A
 * different move from the past starts a branch.
 */

import type { StepView } from '../../pkg/faultline';

export interface Moment {
  readonly step: StepView | undefined;
  readonly before: Moment | undefined;
  readonly depth: number;
  /** In the order they were first taken. */
  readonly after: Moment[];
  /** On the last moment of an endless run: the steps after this many repeat forever. */
  loopStart?: number;
}

/** One way through the tree, from its root to some moment. */
export class Line {
  /** The moment after each number of steps. */
  readonly moments: Moment[] = [];
  /** The codes of all steps in a row, and where the first so many steps end in it. */
  private readonly code: Uint32Array;
  private readonly offsets = [0];

  constructor(last: Moment = { step: undefined, before: undefined, depth: 0, after: [] }) {
    for (let moment: Moment | undefined = last; moment; moment = moment.before) this.moments.push(moment);
    this.moments.reverse();
    const numbers: number[] = [];
    for (const step of this.steps()) {
      numbers.push(...step.code);
      this.offsets.push(numbers.length);
    }
    this.code = Uint32Array.from(numbers);
  }

  get length(): number {
    return this.moments.length - 1;
  }

  get loopStart(): number | undefined {
    return this.moments.at(-1)?.loopStart;
  }

  /** Whether it tells what follows these steps: by a next one, or by repeating forever. */
  continuesAfter(steps: number): boolean {
    return steps < this.length || this.loopStart !== undefined;
  }

  /** The moments from which a step leaves this line. */
  forks(): Moment[] {
    return this.moments.filter(({ after, depth }) => after.some((next) => next !== this.moments[depth + 1]));
  }

  /** The first steps, in the form that the core reads. */
  run(steps = this.length): Uint32Array {
    return this.code.slice(0, this.offsets[steps]);
  }

  steps(): StepView[] {
    return this.moments.flatMap(({ step }) => step ?? []);
  }

  /** The line that takes these steps after the first `from`. It is this one if that has them already. */
  extend(from: number, steps: readonly StepView[], loopStart?: number): Line {
    let last = this.moments[from] as Moment;
    for (const step of steps) {
      const known = last.after.find((moment) => String(moment.step?.code) === String(step.code));
      const next = known ?? { step, before: last, depth: last.depth + 1, after: [] };
      if (!known) last.after.push(next);
      last = next;
    }
    if (loopStart !== undefined) last.loopStart = loopStart;
    const isOnThisLine = this.moments[last.depth] === last;
    return isOnThisLine && loopStart === undefined ? this : new Line(last);
  }

  /** The other lines that reach to a tip of the tree, the older first. Of too many, the newest are given. */
  others(most: number): Line[] {
    const tips: Moment[] = [];
    // Depth first, with the newest branch on top.
    const stack = this.moments.slice(0, 1);
    while (stack.length && tips.length < most) {
      const moment = stack.pop() as Moment;
      stack.push(...moment.after);
      if (!moment.after.length && moment !== this.moments.at(-1)) tips.unshift(moment);
    }
    return tips.map((tip) => new Line(tip));
  }

  /** This line, ending after the first `steps`. What came later stays in the tree as a branch. */
  cut(steps: number): Line {
    return steps === this.length ? this : new Line(this.moments[steps]);
  }
}

/** The newest line through a moment. */
export function lineThrough(moment: Moment): Line {
  let last = moment;
  for (let next = last.after.at(-1); next; next = next.after.at(-1)) last = next;
  return new Line(last);
}
