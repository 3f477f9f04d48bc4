/** The examples on the start page. Each shows one kind of fault. */

import { guests } from '../panels/guests';
import { panel } from '../panels/state';
import { complain } from '../store/alerts';
import { fileFromText } from '../store/files';
import { open } from '../store/model';
import type { ModelFile } from '../worker/protocol';
import { BPEL } from './bpel';
import { CHOREOGRAPHIES } from './choreographies';
import type { Example } from './example';
import { NETS } from './nets';
import { SERVICES } from './services';

const PROCESSES: readonly Example[] = [
  {
    file: 'order-shipping.bpmn',
    title: 'Order shipping',
    story: 'An unpaid order waits at the dock forever.',
    shows: 'Gets stuck',
    tone: 'bad',
  },
  {
    file: 'invoice-approval.bpmn',
    title: 'Invoice approval',
    story: 'Two checks pass, and the invoice is paid twice.',
    shows: 'Runs twice',
    tone: 'bad',
  },
  {
    file: 'contract-review.bpmn',
    title: 'Contract review',
    story: 'Once legal has the contract, it never comes back.',
    shows: 'Never ends',
    tone: 'bad',
  },
  {
    file: 'quote-request.bpmn',
    title: 'Quote request',
    story: 'The buyer gives up, and nobody reads the quote.',
    shows: 'Loses a message',
    tone: 'bad',
  },
  {
    file: 'new-employee.bpmn',
    title: 'New employee',
    story: 'Nothing leads to the task that posts the laptop.',
    shows: 'Skips a task',
    tone: 'bad',
  },
  {
    file: 'travel-booking.bpmn',
    title: 'Travel booking',
    story: 'Two pools and a called process, to step through.',
    shows: 'Works',
    tone: 'good',
    panel: 'run',
  },
  {
    file: 'close-air-support.bpmn',
    title: 'Close air support',
    story: 'Fire can be authorized before the target is described.',
    shows: 'Breaks a rule',
    tone: 'bad',
    panel: 'rules',
  },
  {
    file: 'medicine-records.bpmn',
    title: 'Medicine records',
    story: 'An urgent request gives a patient restricted data.',
    shows: 'Rules on data',
    tone: 'info',
    panel: 'rules',
  },
  {
    file: 'loan/loan-request.bpmn',
    along: ['loan/loan-risk.dmn'],
    title: 'Loan request',
    story: 'Two rules of the risk table clash at a score of 700.',
    shows: 'Decision table',
    tone: 'bad',
  },
];

export const EXAMPLES: Record<string, readonly Example[]> = {
  Processes: PROCESSES,
  'Choreographies and services': [...CHOREOGRAPHIES, ...SERVICES, ...NETS, ...BPEL],
};

const TEXTS = import.meta.glob<string>('./**/*.{bpmn,bpel,wsdl,xsd,owfn,pnml,ar,dmn}', {
  query: '?raw',
  import: 'default',
});

async function load(path: string): Promise<ModelFile> {
  const text = await TEXTS[`./${path}`]?.();
  return fileFromText(path.replace(/.*\//, ''), text ?? '');
}

export async function openExample(example: Example): Promise<void> {
  try {
    const others = await Promise.all(example.guests?.map(load) ?? []);
    const files = await Promise.all([example.file, ...(example.along ?? [])].map(load));
    if (!(await open({ files, options: {} }))) return;
    if (example.panel && others.length) guests.value = { [example.panel]: others };
    panel.value = example.panel ?? 'problems';
  } catch (error) {
    complain(error, 'The example could not be loaded.');
  }
}
