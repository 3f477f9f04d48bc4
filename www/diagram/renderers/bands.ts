/** Reads the *bands* of a choreography's activity: the strips above and below its name, one for each participant. */

import { firstIf } from '../../base/lists';

/** A band with the marker for several instances may be taller. */
const BAND_HEIGHT = { usual: 20, most: 35 };

export interface Band {
  name: string;
  isUpper: boolean;
  height: number;
  initiates: boolean;
  isMultiple: boolean;
  /** The name of the message that this participant sends, which may be empty. */
  message?: string;
  showsMessage: boolean;
}

/** What the bands of all activities are looked up in. */
export interface FileIndex {
  readonly find: (reference: string | null | undefined) => Element | undefined;
  /** The elements that have a shape. */
  readonly drawn: ReadonlySet<Element | undefined>;
}

export const childrenNamed = (parent: Element, name: string): Element[] =>
  [...parent.children].filter(({ localName }) => localName === name);

const labelOf = (element?: Element): string => element?.getAttribute('name')?.replace(/\s+/g, ' ').trim() ?? '';

/** NaN without a shape or its bounds. */
function measure(shape: Element | undefined, what: 'y' | 'height'): number {
  const bounds = shape && childrenNamed(shape, 'Bounds')[0];
  return Number(bounds?.getAttribute(what) ?? NaN);
}

function isMultiple(participant: Element): boolean {
  const most = childrenNamed(participant, 'participantMultiplicity')[0]?.getAttribute('maximum') ?? '1';
  return most !== '0' && most !== '1';
}

function referredBy(activity: Element, tag: string, { find }: FileIndex): Element[] {
  return childrenNamed(activity, tag).flatMap((reference) => find(reference.textContent) ?? []);
}

/** Those that it lists, or else the ends of its messages. Eclipse's modeler leaves hundreds of stale band shapes. */
function participantsOf(activity: Element, file: FileIndex): Element[] {
  const listed = referredBy(activity, 'participantRef', file);
  const ends = referredBy(activity, 'messageFlowRef', file).flatMap((flow) =>
    ['sourceRef', 'targetRef'].flatMap((end) => file.find(flow.getAttribute(end)) ?? []),
  );
  return [...new Set(listed.length ? listed : ends)];
}

/** From the top down: as the file draws them if that makes sense, and else with the initiator first. */
export function bandsOf(activity: Element, shape: Element, bandShapes: readonly Element[], file: FileIndex): Band[] {
  const initiator = file.find(activity.getAttribute('initiatingParticipantRef'));
  const flows = referredBy(activity, 'messageFlowRef', file);
  const height = measure(shape, 'height');
  const members = participantsOf(activity, file).map((participant) => {
    const own = bandShapes.find((band) => file.find(band.getAttribute('bpmnElement')) === participant);
    // From 0 at the top of the activity to 1 at its bottom.
    const middle = (measure(own, 'y') + measure(own, 'height') / 2 - measure(shape, 'y')) / height;
    return { participant, own, middle };
  });
  const areInside = members.every(({ middle }) => middle > 0 && middle < 1);
  const arePlaced = areInside && members.some(({ middle }) => middle > 0.5);
  if (arePlaced) members.sort((a, b) => a.middle - b.middle);
  else members.sort(firstIf(({ participant }) => participant === initiator));

  return members.map(({ participant, own, middle }, index) => {
    const sent = flows.find((flow) => file.find(flow.getAttribute('sourceRef')) === participant);
    const message = file.find(sent?.getAttribute('messageRef'));
    const isTall = isMultiple(participant) && measure(own, 'height') >= BAND_HEIGHT.most;
    return {
      name: labelOf(participant) || participant.id,
      isUpper: index === 0 || (arePlaced ? middle < 0.5 : index < members.length / 2),
      height: Math.min(isTall ? BAND_HEIGHT.most : BAND_HEIGHT.usual, height / (members.length + 1)),
      initiates: participant === initiator,
      isMultiple: isMultiple(participant),
      message: sent && (labelOf(message) || labelOf(sent)),
      showsMessage: !own || own.getAttribute('isMessageVisible') === 'true' || (!!message && file.drawn.has(message)),
    };
  });
}
