// Petri nets as input and output, adapters and admission.
import { join } from 'node:path';
import { root } from '../../../scripts/shell.js';
import { generated, inCorpus, job, out } from '../work.js';

/** The one with 10^17 states. */
const LARGEST = 's00000371__s00001986';

const net = (family, size) => generated(family, size, 1, 'owfn');

function adapter(rounds) {
  const [asker, rules] = [net('asker', rounds), generated('message-rules', rounds, 1, 'ar')];
  return job('adapt', asker, ['adapt', asker, net('answerer', rounds), '--rules-file', rules]);
}

export function jobs() {
  const industrial = inCorpus('workflow-nets', '.pnml');
  const large = [...industrial.filter((file) => file.includes(LARGEST)), net('data-flow', 200)];
  const [home, ...services] = ['smart-home.bpmn', 'interaction-check.owfn', 'sugar-monitor.owfn'].map((name) =>
    join(root, 'www/examples/smart-home', name),
  );
  const scopes = generated('scopes', 100);
  return [
    ...(industrial.length > 0 ? [job('check', 'all of workflow-nets', ['check', ...industrial])] : []),
    ...large.flatMap((file) => [
      job('check', file, ['check', file], [['check']]),
      job('states', file, ['states', file], [['states']]),
      job('color', file, ['color', file], [['colors']]),
      job('net to BPMN', file, ['export', file, '--to', 'bpmn', '-o', out]),
    ]),
    job('BPMN to net', scopes, ['export', scopes, '--to', 'pnml', '-o', `${out}.pnml`]),
    adapter(10),
    adapter(100),
    job('admit', home, ['admit', home, '--service', ...services]),
  ];
}
