import { megabytes } from '../base/numbers';
import { complain } from '../store/alerts';
import { complainOfOpening } from '../store/reading';
import type { ModelFile } from '../worker/protocol';

async function readFile(file: File): Promise<ModelFile> {
  return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
}

/** Hands `use` the files' bytes. A failure of either gets an alert. A file that the core would refuse is not read. */
export function readFiles(chosen: readonly File[], use: (files: ModelFile[]) => unknown): void {
  const large = chosen.find(({ size }) => size > MAX_FILE_BYTES);
  if (large) {
    const limit = megabytes(MAX_FILE_BYTES);
    complainOfOpening(`The file has ${megabytes(large.size)} MB, and Faultline reads up to ${limit} MB.`, [large]);
  } else if (chosen.length > 0) {
    Promise.all(chosen.map(readFile))
      .then(use, (error) => complain(error, 'That could not be read as a file.'))
      .catch(complain);
  }
}

/** Asks for files that go with the open model. The input stays out of the page, which has just one, for models. */
export function pickFiles(use: (files: ModelFile[]) => unknown): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  input.onchange = () => readFiles([...(input.files ?? [])], use);
  input.click();
}
