import type { JSX } from 'preact';
import { clamp } from '../base/numbers';
import { count } from '../base/text';
import { classes } from '../ui/classes';
import { once } from '../ui/clicks';
import { Icon } from '../ui/Icon';
import { Sentence } from '../ui/Sentence';
import { seek, switchBranch } from './actions';
import { advice } from './advice';
import type { Moment } from './history';
import type { Run } from './state';

/** The list is a window that follows the position, so that its cost does not grow with the run. */
const SHOWN = 9;

function Branches({ moment, taken }: { moment: Moment; taken: Moment | undefined }): JSX.Element {
  return (
    <>
      {moment.after
        .filter((other) => other !== taken)
        .map((other) => (
          <button type="button" class="quiet fork" onClick={once(() => switchBranch(other))}>
            <span class="grow">
              Other branch: <Sentence text={other.step?.text ?? ''} />
            </span>
          </button>
        ))}
    </>
  );
}

export function Steps({ run: { line, position } }: { run: Run }): JSX.Element {
  const first = clamp(position - Math.floor(SHOWN / 2), 0, line.moments.length - SHOWN);
  const moments = line.moments.slice(first, first + SHOWN);
  const later = line.moments.length - first - moments.length;
  const more = (amount: number, word: string, to: number): JSX.Element | false =>
    amount > 0 && (
      <li>
        <button type="button" class="quiet muted" onClick={() => seek(to)}>
          {count(amount, `${word} step`)}
        </button>
      </li>
    );
  return (
    <ol class="steps" aria-label="Steps">
      {more(first - 1, 'earlier', first - 1)}
      {moments.map((moment, index) => {
        const { depth, step } = moment;
        const isInLoop = line.loopStart !== undefined && depth > line.loopStart;
        return (
          <li key={index} class={classes({ future: depth > position, 'in-loop': isInLoop })}>
            <button
              type="button"
              class="quiet"
              aria-current={depth === position && 'step'}
              onClick={once(() => seek(depth))}
            >
              <span class="number">{depth || ''}</span>
              <span class="grow">
                <Sentence text={step?.text ?? 'Start'} />{' '}
                {depth > 0 && advice.value?.doom?.step === depth && (
                  <span class="badge bad">
                    {advice.value.doom.basis === 'possibility' ? 'rules it out' : 'goes wrong here'}
                  </span>
                )}
              </span>
            </button>
            {depth === line.loopStart && (
              <p class="hint row loop-note">
                <Icon name="loop" /> {depth < line.length ? 'The steps below repeat forever' : 'Nothing more happens'}
              </p>
            )}
            <Branches moment={moment} taken={line.moments[depth + 1]} />
          </li>
        );
      })}
      {more(later, 'later', first + SHOWN)}
    </ol>
  );
}
