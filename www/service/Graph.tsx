/** A picture of a guideline or an automaton. A click on a false node tells why it fell, and marks the cause. */

import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { FalseNode } from '../../pkg/faultline';
import { parseSvg } from '../base/xml';
import { reveal } from '../diagram/main';
import { Sentence } from '../ui/Sentence';
import { scaleToFit } from '../ui/zoom';
import { ZoomButtons } from '../ui/ZoomButtons';
import { useMarked } from './Verdicts';

const SMALLEST_ZOOM = 0.1;

interface GraphProps {
  svg: string;
  falseNodes: readonly FalseNode[];
  tools: ComponentChildren;
  /** How to read it. */
  children: ComponentChildren;
}

export function Graph({ svg, falseNodes, tools, children }: GraphProps): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const [zoom, setZoom] = useState(1);
  const [asked, setAsked] = useState<FalseNode>();
  useMarked(asked?.elements ?? [], 'service-asked');

  useLayoutEffect(() => {
    if (!frame.current) return;
    const picture = parseSvg(svg);
    const fit = scaleToFit(frame.current.clientWidth, Number(picture.getAttribute('width')));
    frame.current.replaceChildren(picture);
    frame.current.style.setProperty('--zoom', String(fit));
    setZoom(fit);
    const clickable = falseNodes.length ? picture.querySelectorAll<SVGElement>('.node.false') : [];
    for (const node of clickable) {
      Object.assign(node, { tabIndex: 0, role: 'button', ariaLabel: `False node ${node.dataset.node}` });
    }
    picture.querySelector('.node')?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }, [svg]);

  const ask = (event: Event): void => {
    const node = (event.target as Element).closest<SVGElement>('.node');
    const found = falseNodes.find((other) => other.node === node?.dataset.node);
    frame.current?.querySelector('.asked')?.classList.remove('asked');
    setAsked(found);
    if (!found) return;
    node?.classList.add('asked');
    reveal(found.elements);
  };
  return (
    <div class="state-space">
      <div class="row view-bar">
        {tools}
        <ZoomButtons zoom={zoom} smallest={SMALLEST_ZOOM} onZoom={setZoom} />
      </div>
      <div
        ref={frame}
        class="service-graph"
        tabIndex={0}
        style={{ '--zoom': zoom }}
        onClick={ask}
        onKeyDown={(event) => event.key === 'Enter' && ask(event)}
      />
      <p class="hint view-key" aria-live="polite">
        {asked ? (
          <>
            <strong>Node {asked.node} is false.</strong> <Sentence text={asked.reason} />
          </>
        ) : (
          children
        )}
        {svg.includes(' partial" data-node') &&
          ' It is too large to draw in full: a dotted node goes on. A saved file has all of it.'}
      </p>
    </div>
  );
}
