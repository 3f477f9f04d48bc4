// Processes whose conditions are read: variables that are each tested twice, and the deployed folders.
import { generated, inCorpus, job } from '../work.js';

const FOLDERS = ['camunda-examples', 'flowable-examples', 'home-office', 'onap', 'showroom'];

export function jobs() {
  const file = generated('variables', 50);
  const folders = FOLDERS.map((name) => [name, inCorpus(`deployed/${name}`)]).filter(([, files]) => files.length);
  return [
    job('check', file, ['check', file], [['check']]),
    ...folders.map(([name, files]) => job('check all', name, ['check', ...files])),
  ];
}
