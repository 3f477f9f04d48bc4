import { declaringUtf8 } from './files';

/** Hands the user a file. Text is written as UTF-8. */
export function download(name: string, content: BlobPart, type: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([typeof content === 'string' ? declaringUtf8(content) : content], { type }));
  link.download = name;
  link.click();
  // Some browsers read the blob only once the user has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
