// Installs what a fresh machine lacks, or names it with its cure.
import { existsSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { attempt, output, root, run, stop } from './shell.js';

export const TARGET = 'wasm32-unknown-unknown';

export function setUp() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    stop(`Faultline needs Node 20.19 or later, and this is ${process.version}. Get it from https://nodejs.org`);
  }
  if (!output('cargo', ['--version'])) stop('Rust is missing. Install it from https://rustup.rs');

  const library = output('rustc', ['--print', 'target-libdir', '--target', TARGET]);
  if (!(library && existsSync(library)) && !attempt('rustup', ['target', 'add', TARGET])) {
    stop(`Rust's WebAssembly target is missing. Install it with: rustup target add ${TARGET}`);
  }

  // Without scripts, because `prepare` leads back here. No package that we use has one that matters.
  const changed = (file) => statSync(join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed('node_modules/.package-lock.json') < changed('package-lock.json'))
    run('npm', ['ci', '--include=dev', '--ignore-scripts', '--global=false']);
}

export function needComponent(component, command) {
  if (!output('cargo', [command, '--version']) && !attempt('rustup', ['component', 'add', component])) {
    stop(`${component} is missing. Install it with: rustup component add ${component}`);
  }
}

/** The path that `variable` gives, or else the first of the programs and paths that exists. */
function findProgram(variable, names, paths) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const usual = [...names.flatMap((name) => folders.map((folder) => join(folder, name))), ...paths];
  return (process.env[variable] ? [process.env[variable]] : usual).find((path) => existsSync(path));
}

/** The browser that the tests drive. */
export function findChromium() {
  // The shell is Chromium without its windows, and opens pages much faster.
  const names = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
  const paths = [
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  ];
  return (
    findProgram('CHROMIUM', names, paths) ??
    stop(
      'The browser tests need Chromium or Chrome. Install it with: sudo apt-get install chromium\n' +
        '(on macOS: brew install --cask google-chrome), or set CHROMIUM to the path of the program.',
    )
  );
}

/** Stock Firefox, which the tests drive too if it is there. */
export function findFirefox() {
  const paths = ['/Applications/Firefox.app/Contents/MacOS/firefox', 'C:\\Program Files\\Mozilla Firefox\\firefox.exe'];
  return findProgram('FIREFOX', ['firefox-esr', 'firefox'], paths);
}
