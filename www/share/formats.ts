import type { Format } from '../../pkg/faultline';

export const FORMATS: readonly { format: Format; label: string; extension: string }[] = [
  { format: 'bpmn', label: 'BPMN', extension: 'bpmn' },
  { format: 'pnml', label: 'PNML (ProM, Wendy)', extension: 'pnml' },
  { format: 'pnml-2009', label: 'PNML (2009 standard)', extension: 'pnml' },
  { format: 'owfn', label: 'Open net (Fiona)', extension: 'owfn' },
  { format: 'aut', label: 'State space (CADP)', extension: 'aut' },
  { format: 'aut-mcrl2', label: 'State space (mCRL2)', extension: 'aut' },
  { format: 'promela', label: 'Promela (SPIN)', extension: 'pml' },
  { format: 'lnt', label: 'LNT (CADP)', extension: 'lnt' },
  { format: 'csp', label: 'CSP# (PAT)', extension: 'csp' },
  { format: 'z', label: 'Z (LaTeX)', extension: 'tex' },
];
