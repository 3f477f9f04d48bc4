import type { JSX } from 'preact';
import { IconButton } from './Icon';
import { ZOOM_STEP } from './zoom';

const LARGEST = 3;

interface ZoomButtonsProps {
  zoom: number;
  smallest: number;
  onZoom: (zoom: number) => void;
}

/** For a picture that scrolls. */
export function ZoomButtons({ zoom, smallest, onZoom }: ZoomButtonsProps): JSX.Element {
  return (
    <>
      <IconButton icon="minus" label="Smaller" onClick={() => onZoom(Math.max(smallest, zoom / ZOOM_STEP))} />
      <IconButton icon="plus" label="Larger" onClick={() => onZoom(Math.min(LARGEST, zoom * ZOOM_STEP))} />
    </>
  );
}
