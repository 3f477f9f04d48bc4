/** A drawing on the screen: which sheet it shows, where its elements are, and how they are painted. */

import { batch, signal } from '@preact/signals';
import type { Element } from 'bpmn-js/lib/model/Types';
import type Canvas from 'diagram-js/lib/core/Canvas';
import { complain } from '../store/alerts';
import { isSecondClick } from '../ui/clicks';
import { Camera } from './camera';
import { type Bounds, type Definitions, type Drawn, HOLDS, type Semantic } from './moddle';
import { contents, draws, type Sheet, sheetsOf } from './sheets';
import { createViewer, parse, type Viewer } from './viewer';

const semanticOf = (element: Element): Semantic => element.businessObject as Semantic;

/** What a diagram shows, to be shown again after an edit. Without a `view`, it is fitted to the window. */
export interface Place {
  readonly file: number;
  /** The ids of the sheet's subject and diagram. */
  readonly subject?: string;
  readonly diagram?: string;
  readonly view?: Bounds;
}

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
  private loads = 0;
  private importing = false;

  constructor(
    readonly container: HTMLElement,
    readonly viewer: Viewer = createViewer(container, true),
  ) {
    this.canvas = this.viewer.get('canvas');
    this.camera = new Camera(this.viewer, container);
    // bpmn-js opens collapsed subprocesses by itself.
    this.viewer.on('root.set', 1, () => {
      if (this.importing) return;
      const before = this.sheet.peek();
      this.survey();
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
      const [files, taken] = [[] as Definitions[], new Set<string>()];
      // As in the core, an id that an earlier file has too gets `@` and the file's number.
      const rename = (id: string): string => (taken.has(id) ? `${id}@${files.length + 1}` : (taken.add(id), id));
      for (const text of texts) files.push(await parse(this.viewer, text, true, rename));
      if (load !== this.loads) return;
      const sheets = sheetsOf((this.files = files), this.showsEmpty);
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
    this.importing = true;
    try {
      await this.viewer.importDefinitions(sheet.definitions, sheet.diagram);
    } finally {
      this.importing = false;
    }
    this.survey(sheet);
    this.camera.fit();
  }

  /** The element on this sheet, or the collapsed subprocess or call activity that holds it. */
  locate(id: string): Element | undefined {
    return this.shown.value.get(id) ?? this.holders.get(id);
  }

  /** Brings elements into view. If none is on this sheet, it turns to that of the first. `closely` also zooms in. */
  async reveal(ids: readonly string[], closely = false): Promise<void> {
    if (!ids.some((id) => this.shown.peek().has(id))) {
      const [sheet] = ids.flatMap((id) => this.sheets.peek().find((sheet) => draws(sheet, id)) ?? []);
      if (sheet) await this.show(sheet);
    }
    this.camera.include(
      ids.flatMap((id) => this.locate(id) ?? []),
      closely,
    );
  }

  /** Shows as much around these elements as can be read. */
  async present(ids: readonly string[]): Promise<void> {
    await this.reveal(ids);
    this.camera.fitReadably(ids.flatMap((id) => this.locate(id) ?? []));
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
    this.importing = true;
    this.camera.destroy();
    this.viewer.destroy();
  }

  private clear(): void {
    this.importing = true;
    this.viewer.clear();
    this.importing = false;
    this.files = [];
    this.survey();
  }

  protected survey(imported?: Sheet): void {
    const shown = new Map<string, Element>();
    const visit = (element: Element): void => {
      if (element.parent && !element.labelTarget && !element.hidden) shown.set(element.id, element);
      (element.children as Element[] | undefined)?.forEach(visit);
    };
    const root = this.files.length ? (this.canvas.getRootElement() as Element) : undefined;
    if (root) visit(root);

    // Inner shapes come later, and so win.
    this.holders = new Map();
    for (const shape of shown.values()) {
      for (const { id } of contents(semanticOf(shape), this.files)) if (id) this.holders.set(id, shape);
      const held = (shape.di as Drawn | undefined)?.get(HOLDS) as string | undefined;
      for (const id of held ? held.split(' ') : []) this.holders.set(id, shape);
    }
    // A flow that is not drawn is shown at an end that is.
    const processes = this.files.flatMap((file) => file.rootElements ?? []);
    for (const { id, sourceRef, targetRef } of processes.flatMap((process) => contents(process, []))) {
      const end = shown.get(sourceRef?.id ?? '') ?? shown.get(targetRef?.id ?? '');
      if (id && end) this.holders.set(id, end);
    }
    // Importing adds a sheet for each collapsed subprocess that had none.
    const sheets = sheetsOf(this.files, this.showsEmpty);
    batch(() => {
      this.sheets.value = sheets;
      this.sheet.value = sheets.find(({ diagram, subject }) =>
        imported ? diagram === imported.diagram : subject === root?.businessObject,
      );
      this.shown.value = shown;
    });
  }
}

/** The diagram that fills the window, while a model is open. */
export const mainDiagram = signal<Diagram | undefined>(undefined);

export function reveal(ids: readonly string[], closely = false): void {
  mainDiagram.peek()?.reveal(ids, closely).catch(complain);
}
