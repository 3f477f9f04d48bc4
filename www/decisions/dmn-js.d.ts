/** These packages come without types. */

declare module 'dmn-js-decision-table/lib/Viewer' {
  export default class Viewer {
    /** The table is read at once, and the promise only tells how that went. */
    open(decision: object): Promise<unknown>;
    attachTo(parent: HTMLElement): void;
    destroy(): void;
  }
}

declare module 'dmn-moddle' {
  export class DmnModdle {
    create(type: string, fields: object): object;
  }
}
