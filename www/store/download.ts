import { declaringUtf8 } from './files';

/** Some browsers read the blob only once the user has chosen a folder. */
const BLOB_LIFETIME_MS = 60_000;

/** Hands the user a file. Text is written as UTF-8. */
export function download(name: string, content: BlobPart, type: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([typeof content === 'string' ? declaringUtf8(content) : content], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), BLOB_LIFETIME_MS);
}
