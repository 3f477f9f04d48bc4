// Checking, counting, coloring and stepping BPMN processes.
import { existsSync, readFileSync } from 'node:fs';
import { generated, inCorpus, job, out } from '../work.js';

/** Never the first task of the file, and later one from its middle. */
function orderRule(file) {
  const tasks = [...readFileSync(file, 'utf8').matchAll(/<\w*[tT]ask id="([^"]+)"/g)].map(([, id]) => id);
  return `[true* . "${tasks[0]}" . true* . "${tasks[tasks.length >> 1]}"] false`;
}

const check = (file) => job('check', file, ['check', file], [['check']]);
const rule = (work, file, text, ...more) =>
  job(work, file, ['check', file, '--property', text, ...more], more.length > 0 ? undefined : [['checkRule', text]]);

export function jobs() {
  const seeded = (family, size) => [11, 12, 13, 14, 15].map((seed) => generated(family, size, seed));
  const large = [...inCorpus('speed'), ...seeded('blocks', 400), generated('shuffled', 400, 16)];
  const shapes = [generated('ring', 60), generated('star', 60), generated('inclusive', 60), generated('square', 30)];
  const faulty = ['faulty:400', 'pools:100', 'faulty-pools:100', 'tangled-pools:100'];
  const unstructured = ['graph:100', 'and-graph:200', 'or-graph:100', 'scopes:400'];
  const [choices, medium] = [generated('choices', 40), generated('blocks', 100)];
  const unfolded = (file) => {
    const given = file.replace(/bpmn$/, 'mcl');
    const text = existsSync(given) ? readFileSync(given, 'utf8') : orderRule(file);
    return job('unfold', file, ['color', file, '--property', text, '-o', out], [['unfolded', text]]);
  };
  const interchange = inCorpus('miwg');
  return [
    ...[generated('parallel', 17), generated('parallel', 20), generated('choices', 7)].map((file) => ({
      ...job('enumerate', file, ['states', '--enumerate', file]),
      peers: true,
    })),
    ...[generated('parallel', 17), generated('choices', 7), medium].map((file) => ({ ...check(file), peers: true })),
    ...[...large, ...shapes].flatMap((file) => [
      check(file),
      job('states', file, ['states', file], [['states']]),
      job('color', file, ['color', file, '--property', orderRule(file)], [['colors', orderRule(file)]]),
    ]),
    ...[...faulty, ...unstructured].flatMap((family) => seeded(...family.split(':'))).map(check),
    rule('liveness', choices, '[] (T1 -> <> e)'),
    rule('liveness, unfair', choices, '[] (T1 -> <> e)', '--unfair'),
    ...[generated('blocks', 2500)].map((file) =>
      job('layout', file, ['export', file, '--to', 'bpmn', '-o', out], [['summary']]),
    ),
    job('promela', medium, ['export', medium, '--to', 'promela', '-o', `${out}.pml`]),
    job('scenario', choices, ['check', choices, '--property', '[] !e', '--scenario', `${out}.json`]),
    job('replay', choices, ['replay', choices, `${out}.json`]),
    ...inCorpus('coloring').map(unfolded),
    ...(interchange.length > 0 ? [job('check', 'all of miwg', ['check', ...interchange])] : []),
  ];
}
