/** Reading and writing XML and SVG with the browser's own means. */

/** The root element, or undefined if the text is not well-formed. */
export function parseXml(text: string): Element | undefined {
  const root = new DOMParser().parseFromString(text.trimStart(), 'application/xml').documentElement;
  return root.querySelector('parsererror') ? undefined : root;
}

/** The root element of a picture that Faultline has made itself. */
export function parseSvg(text: string): Element {
  return new DOMParser().parseFromString(text, 'image/svg+xml').documentElement;
}

export const serialize = (root: Node): string => new XMLSerializer().serializeToString(root);

type Attributes = Record<string, string | number>;

export function setAttributes(element: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
}

/** Its style is inline, so that a saved picture needs no style sheet. */
export function appendSvg(parent: Element, tag: string, attributes: Attributes, style?: string): SVGElement {
  const child = parent.appendChild(parent.ownerDocument.createElementNS('http://www.w3.org/2000/svg', tag));
  setAttributes(child, attributes);
  if (style) child.style.cssText = style;
  return child;
}

/** The id in a reference such as `tns:Task_1` or `#Task_1`. */
export const localPart = (reference: string): string => reference.trim().replace(/^.*[#:]/, '');
