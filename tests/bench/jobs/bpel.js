// Checking and translating BPEL processes.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inCorpus, job, out, scratch } from '../work.js';

const times = (count, part) => Array.from({ length: count }, (_, index) => part(index)).join('');

/** Each family makes a process of about `size` activities. */
const FAMILIES = {
  // Chains of four activities, with a condition on each link.
  links: (size) => {
    const activity = (at) =>
      `<empty name="A${at}">${at % 4 > 0 ? `<targets><target linkName="l${at - 1}"/></targets>` : ''}${
        at % 4 < 3
          ? `<sources><source linkName="l${at}"><transitionCondition>$c${at}</transitionCondition></source></sources>`
          : ''
      }</empty>`;
    const links = times(size, (at) => (at % 4 < 3 ? `<link name="l${at}"/>` : ''));
    return `<flow suppressJoinFailure="yes"><links>${links}</links>${times(size, activity)}</flow>`;
  },
  // Calls that may each fail, after which the earlier ones are undone.
  saga: (size) => {
    const step = (at) =>
      `<invoke partnerLink="supplier" operation="book${at}" outputVariable="v"><compensationHandler><invoke partnerLink="supplier" operation="cancel${at}"/></compensationHandler></invoke>`;
    return `<faultHandlers><catchAll><compensate/></catchAll></faultHandlers><sequence>${times(size / 2, step)}</sequence>`;
  },
};

function generated(family, size) {
  const file = join(scratch, `${family}_${size}.bpel`);
  const [request, reply] = ['receive', 'reply'].map((tag) => `<${tag} partnerLink="client" operation="run"/>`);
  const body = `<sequence>${request}<scope>${FAMILIES[family](size)}</scope>${reply}</sequence>`;
  mkdirSync(scratch, { recursive: true });
  writeFileSync(
    file,
    `<process name="P" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable">${body}</process>`,
  );
  return file;
}

export function jobs() {
  const files = Object.keys(FAMILIES).flatMap((family) => [40, 200].map((size) => generated(family, size)));
  const real = inCorpus('bpel', '.bpel');
  return [
    ...files.flatMap((file) => [
      job('check', file, ['check', file], [['check']]),
      job('csp', file, ['export', file, '--to', 'csp', '-o', `${out}.csp`], [['export', 'csp']]),
    ]),
    ...(real.length > 0 ? [job('check', 'all of bpel', ['check', ...real])] : []),
  ];
}
