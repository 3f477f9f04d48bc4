import type { JSX } from 'preact';
import { once } from './clicks';

/** Strokes on a grid of 24. */
const PATHS = {
  check: 'm5 12.5 4.5 4.5L19 7.5',
  cross: 'M6 6l12 12M18 6 6 18',
  warning: 'M12 6v8m0 4v.01',
  question: 'M8.5 9a3.5 3.5 0 1 1 5.2 3c-1.1.7-1.7 1.3-1.7 2.5m0 4v.01',
  plus: 'M12 5v14M5 12h14',
  minus: 'M5 12h14',
  fit: 'M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5',
  search: 'M16 16l5 5M10.5 18a7.5 7.5 0 1 0 0-15 7.5 7.5 0 0 0 0 15',
  open: 'M3 19V5h6l2 3h10v11z',
  download: 'M12 4v11m-5-4 5 5 5-5M4 20h16',
  upload: 'M12 16V5M7 9l5-5 5 5M4 20h16',
  settings: 'M4 7h9m4 0h3M4 17h3m4 0h9M15 4v6M9 14v6',
  keyboard: 'M2 6h20v12H2zM6 10h.01M10 10h.01M14 10h.01M18 10h.01M8 14h8',
  play: 'M8 5v14l11-7z',
  pause: 'M8 5v14M16 5v14',
  back: 'm15 5-7 7 7 7',
  forward: 'm9 5 7 7-7 7',
  reset: 'M6 5v14M18 5l-7 7 7 7',
  skip: 'm5 5 7 7-7 7m8-14 7 7-7 7',
  dice: 'M4 4h16v16H4zM8.5 8.5h.01M15.5 15.5h.01M12 12h.01',
  message: 'M3 6h18v12H3zm0 0 9 7 9-7',
  world: 'M12 21a9 9 0 1 0 0-18 9 9 0 0 0 0 18M12 7v5l3 2',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  edit: 'M4 20l1-5L16 4l4 4L9 19z',
  undo: 'M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3',
  redo: 'm15 5 5 5-5 5m5-5H10a5 5 0 0 0 0 10h3',
  link: 'M10 14l4-4M8 11l-3 3a3.5 3.5 0 0 0 5 5l3-3m3-3 3-3a3.5 3.5 0 0 0-5-5l-3 3',
  loop: 'M17 3l3 3-3 3M4 12v-2a4 4 0 0 1 4-4h12M7 21l-3-3 3-3m13-3v2a4 4 0 0 1-4 4H4',
  chart: 'M6 3v18M18 3v18M6 9h12m-3-3 3 3-3 3M18 16H6',
  table: 'M3 5h18v14H3zM3 10h18M3 14.5h18M9 10v9',
  pointer: 'M5 3l14 8-6 2-3 6z',
  theme: 'M20 14A8 8 0 0 1 10 4a8 8 0 1 0 10 10',
} as const;

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  /** Its key, for the tooltip. */
  shortcut?: string;
  disabled?: boolean;
  onClick: () => void;
}

export function IconButton({ icon, label, shortcut, onClick, ...rest }: IconButtonProps): JSX.Element {
  return (
    <button
      type="button"
      class="quiet square"
      aria-label={label}
      title={shortcut ? `${label} (${shortcut})` : label}
      onClick={icon === 'trash' ? once(onClick) : onClick}
      {...rest}
    >
      <Icon name={icon} />
    </button>
  );
}
