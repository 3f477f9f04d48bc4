/** A picture as a file or an address. */

import { save } from '../ui/save';
import type { Picture } from './picture';

/** Twice the pixels keep it sharp. Safari draws no larger canvas than this, and no browser a much longer one. */
const PNG = { scale: 2, mostPixels: 16e6, longestSide: 16_000 };

export async function toPng({ svg, width, height }: Picture): Promise<Blob> {
  const scaleOfLongest = PNG.longestSide / Math.max(width, height);
  const scaleOfLargest = Math.sqrt(PNG.mostPixels / (width * height));
  const scale = Math.min(PNG.scale, scaleOfLongest, scaleOfLargest);
  const image = Object.assign(new Image(), { src: asAddress(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export function asAddress(svg: string): string {
  return `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
}

export function savePicture(name: string, format: 'svg' | 'png', picture: Promise<Picture>): void {
  const content = format === 'svg' ? picture.then(({ svg }) => svg) : picture.then(toPng);
  save(`${name}.${format}`, content);
}
