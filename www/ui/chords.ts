/** A *chord* names a key with its modifiers, as in `Ctrl+Shift+z` or `ArrowLeft`. Cmd counts as Ctrl. */

type KeyPress = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'shiftKey'>;

export function chordOf({ key, ctrlKey, metaKey, shiftKey }: KeyPress): string {
  const hasControl = ctrlKey || metaKey;
  const isCharacter = key.length === 1;
  // By itself, Shift is just how some keyboards reach a character such as `?`.
  const hasShift = shiftKey && (hasControl || !isCharacter);
  return `${hasControl ? 'Ctrl+' : ''}${hasShift ? 'Shift+' : ''}${isCharacter ? key.toLowerCase() : key}`;
}
