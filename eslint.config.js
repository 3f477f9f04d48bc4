import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** The page and its two workers begin here. */
const ENTRY_POINTS = ['www/main.tsx', 'www/worker/worker.ts', 'www/offline/worker.ts'];

/** Calls that only make a value: our own, Preact's, those of the language, and valibot's. */
const INERT_CALLS = [
  'createLane|lazy|feature|onElement',
  'signal|computed|createRef',
  'Map|Set|WeakMap|WeakSet|resolve|keys|map|glob',
  'array|base64|boolean|gtValue|looseObject|number|object|optional|picklist|pipe|record|string|transform|tuple|union|unknown',
].join('|');

const AT_IMPORT = ':not(:function *, PropertyDefinition *)';
const INERT = `:matches([callee.name=/^(${INERT_CALLS})$/], [callee.property.name=/^(${INERT_CALLS})$/])`;

/** Importing a module starts nothing. What a feature follows, stores or registers begins in its start function. */
const STARTS_ON_IMPORT = [
  'Program > :not(ImportDeclaration, ExportNamedDeclaration, :declaration, [type=/^TS/])',
  `:matches(CallExpression, NewExpression)${AT_IMPORT}:not(${INERT})`,
  `:matches(ImportExpression, AwaitExpression)${AT_IMPORT}`,
  `Identifier[name=/^(window|globalThis|document|location|navigator|localStorage|sessionStorage)$/]${AT_IMPORT}:not(TSPropertySignature > *)`,
  'ImportDeclaration[specifiers.length=0]:not([source.value=/\\.css$/])',
].map((selector) => ({ selector, message: 'Importing a module must start nothing. Move this into a start function.' }));

/** The page has names of its own like these, and a missing import would silently mean the window's. */
const CONFUSING_GLOBALS = ['close', 'event', 'focus', 'length', 'moveTo', 'name', 'open', 'origin', 'print', 'status'];

export default defineConfig(
  { ignores: ['dist', 'pkg', 'target', 'test-results'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-eval': 'error' } },
  { files: ['**/*.js'], languageOptions: { globals: globals.node } },
  // Tests hand functions to the browser.
  { files: ['tests/**/*.js'], languageOptions: { globals: globals.browser } },
  {
    files: ['www/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      'no-restricted-globals': ['error', ...CONFUSING_GLOBALS],
      'no-sequences': ['error', { allowInParentheses: false }],
      'id-denylist': ['error', 'it'],
    },
  },
  {
    files: ['www/**/*.{ts,tsx}'],
    ignores: ENTRY_POINTS,
    rules: { 'no-restricted-syntax': ['error', ...STARTS_ON_IMPORT] },
  },
);
