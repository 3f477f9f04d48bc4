/** A drawing on the screen: which sheet it shows, where its elements are, and how they are painted. */

import { batch, signal } from '@preact/signals';
import type { Element } from 'bpmn-js/lib/model/Types';
import type Canvas from 'diagram-js/lib/core/Canvas';
import { isSecondClick } from '../ui/clicks';
import { Camera } from './camera';
import { holdersOf, semanticOf, shownUnder } from './holders';
import type { Bounds, Definitions } from './moddle';
import { contents, draws, type Sheet, sheetsOf } from './sheets';
import { createViewer, LAST, parseTogether, type Viewer } from './viewer';

/** What a diagram shows, to be shown again after an edit. Without a `view`, it is fitted to the window. */
export interface Place {
  readonly file: number;
  /** The ids of the sheet's subject and diagram. */
  readonly subject?: string;
  readonly diagram?: string;
  readonly view?: Bounds;
}

/** A viewer or a modeler. */
export type DiagramKind = new (container: HTMLElement) => Diagram;

export class Diagram {
  readonly canvas: Canvas;
  readonly camera: Camera;
  readonly sheets = signal<readonly Sheet[]>([]);
  readonly sheet = signal<Sheet | undefined>(undefined);
  /** The elements of the sheet by id. It is a new map whenever they are drawn anew. */
  readonly shown = signal<ReadonlyMap<string, Element>>(new Map());
  /** The files hold nothing that can be drawn. */
  readonly isBlank = signal(false);
  /** Whether a sheet with nothing on it is shown too. */
  protected showsEmpty = false;
  private files: Definitions[] = [];
  /** For each element in a collapsed subprocess or a called process, the shape that stands for it. */
  private holders = new Map<string, Element>();
  /** Counts the calls of `load`, so that one which is overtaken draws nothing. */
  private loads = 0;
  private isImporting = false;

  constructor(
    readonly container: HTMLElement,
    readonly viewer: Viewer = createViewer(container, 'themed'),
  ) {
    this.canvas = this.viewer.get('canvas');
    this.camera = new Camera(this.viewer, container);
    // bpmn-js opens collapsed subprocesses by itself.
    this.viewer.on('root.set', LAST, () => {
      if (this.isImporting) return;
      const before = this.sheet.peek();
      this.reindex();
      // The modeler also sets the root when a process gets its first pool.
      if (this.sheet.peek()?.diagram !== before?.diagram) this.camera.fit();
    });
  }

  place(): Place | undefined {
    const sheet = this.sheet.peek();
    if (!sheet) return undefined;
    const { x, y, width, height } = this.canvas.viewbox();
    const view = this.camera.isFitted || !width ? undefined : { x, y, width, height };
    return { file: sheet.file, subject: sheet.subject.id, diagram: sheet.diagram.id, view };
  }

  /** Draws these files, at the given place if they have its sheet. */
  async load(texts: readonly string[], place?: Place): Promise<void> {
    const load = ++this.loads;
    try {
      const files = await parseTogether(this.viewer, texts);
      if (load !== this.loads) return;
      this.files = files;
      const sheets = sheetsOf(files, { withEmpty: this.showsEmpty });
      const alike = sheets.filter(({ file, subject }) => file === place?.file && subject.id === place.subject);
      const same = alike.find(({ diagram }) => diagram.id === place?.diagram) ?? alike[0];
      const sheet = same ?? sheets[0];
      this.isBlank.value = !sheet;
      if (!sheet) return this.clear();
      await this.show(sheet);
      if (same && place?.view) this.canvas.viewbox(place.view);
    } catch (error) {
      this.clear();
      throw error;
    }
  }

  async show(sheet: Sheet): Promise<void> {
    this.isImporting = true;
    try {
      await this.viewer.importDefinitions(sheet.definitions, sheet.diagram);
    } finally {
      this.isImporting = false;
    }
    this.reindex(sheet);
    this.camera.fit();
  }

  /** The element on this sheet, or the collapsed subprocess or call activity that holds it. */
  locate(id: string): Element | undefined {
    return this.shown.value.get(id) ?? this.holders.get(id);
  }

  /** The same for several, of which some may be nowhere on this sheet. */
  locateAll(ids: readonly string[]): Element[] {
    return ids.flatMap((id) => this.locate(id) ?? []);
  }

  locateIds(ids: readonly string[]): string[] {
    return this.locateAll(ids).map(({ id }) => id);
  }

  /** Brings elements into view, on another sheet if need be. */
  async reveal(ids: readonly string[]): Promise<void> {
    await this.turnTo(ids);
    this.camera.include(this.locateAll(ids));
  }

  /** Like `reveal`, but it also zooms in. */
  async zoomTo(ids: readonly string[]): Promise<void> {
    await this.turnTo(ids);
    this.camera.zoomTo(this.locateAll(ids));
  }

  /** Shows as much around these elements as can be read. */
  async present(ids: readonly string[]): Promise<void> {
    await this.reveal(ids);
    this.camera.fitReadably(this.locateAll(ids));
  }

  /** Like `reveal`, but content with the shape that holds an element. */
  async follow(ids: readonly string[]): Promise<void> {
    await this.reveal(ids.map((id) => this.locate(id)?.id ?? id));
  }

  /** The sheet of a collapsed subprocess, or of the process that a call activity calls. */
  inside(id: string): Sheet | undefined {
    const shape = this.shown.value.get(id);
    const children = shape ? contents(semanticOf(shape), this.files) : [];
    const first = children.find((child) => !child.$type.includes('Data'))?.id;
    return first && !this.shown.value.has(first) ? this.sheets.value.find((sheet) => draws(sheet, first)) : undefined;
  }

  /** Calls back with the id of the element under an event, or undefined for the background. Returns the way to stop. */
  on(event: 'click' | 'hover' | 'out' | 'contextmenu', listener: (id: string | undefined) => void): () => void {
    const handle = ({ element, originalEvent }: { element: Element; originalEvent: MouseEvent }): void => {
      if (event === 'click' && isSecondClick(originalEvent)) return;
      if (event === 'contextmenu') originalEvent.preventDefault();
      listener(element.parent ? semanticOf(element).id : undefined);
    };
    this.viewer.on(`element.${event}`, handle);
    return () => this.viewer.off(`element.${event}`, handle);
  }

  destroy(): void {
    this.loads++;
    this.isImporting = true;
    this.camera.destroy();
    this.viewer.destroy();
  }

  /** If none of the elements is on this sheet, turns to the first one that has any. */
  private async turnTo(ids: readonly string[]): Promise<void> {
    if (ids.some((id) => this.shown.peek().has(id))) return;
    for (const id of ids) {
      const sheet = this.sheets.peek().find((other) => draws(other, id));
      if (sheet) return this.show(sheet);
    }
  }

  private clear(): void {
    this.isImporting = true;
    this.viewer.clear();
    this.isImporting = false;
    this.files = [];
    this.reindex();
  }

  /** Reads from bpmn-js what it shows now. */
  protected reindex(imported?: Sheet): void {
    const root = this.files.length ? (this.canvas.getRootElement() as Element) : undefined;
    const shown = shownUnder(root);
    this.holders = holdersOf(shown, this.files);
    // Importing adds a sheet for each collapsed subprocess that had none.
    const sheets = sheetsOf(this.files, { withEmpty: this.showsEmpty });
    batch(() => {
      this.sheets.value = sheets;
      this.sheet.value = sheets.find(({ diagram, subject }) =>
        imported ? diagram === imported.diagram : subject === root?.businessObject,
      );
      this.shown.value = shown;
    });
  }
}
