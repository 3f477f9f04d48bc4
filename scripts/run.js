// The npm scripts. Each does all of its own set-up. `--quick` takes the unoptimized module.
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { buildModules, buildSite } from './build.js';
import { findChromium, findFirefox, needComponent, setUp } from './setup.js';
import { attempt, beside, root, run, stop, tool } from './shell.js';

const [command, ...rest] = process.argv.slice(2);
const quick = rest.includes('--quick');
const passedOn = rest.filter((argument) => argument !== '--quick');

/** From a dropped file to a download. `npm run test:firefox` repeats the other tests too. */
const IN_FIREFOX_TOO = ['journey'];

function runTests(folder, names = readdirSync(join(root, folder)).filter((name) => name.endsWith('.test.js'))) {
  // One more than there are cores, since a page spends a part of its time waiting.
  const options = ['--test', '--test-reporter=spec', `--test-concurrency=${Math.min(4, availableParallelism() + 1)}`];
  run(process.execPath, [...options, ...names.map((name) => `${folder}/${name}`)]);
}

function runInFirefox(names) {
  process.env.FAULTLINE_BROWSER = 'firefox';
  runTests(
    'tests/browser',
    names?.map((name) => `${name}.test.js`),
  );
}

const commands = {
  build() {
    buildModules(quick);
    buildSite();
  },
  start() {
    commands.build();
    run(process.execPath, ['package/site.js', ...passedOn]);
  },
  dev() {
    buildModules(true);
    tool('vite/bin/vite.js', passedOn);
  },
  async test() {
    findChromium();
    // Linking a module keeps just one core busy.
    const built = beside(process.execPath, ['scripts/run.js', 'build', ...rest]);
    const passed = attempt('cargo', ['test']);
    if (!(await built) || !passed) stop('Failed: see above.');
    runTests('tests/unit');
    // One after the other, because packing builds the site anew.
    runTests('tests/install');
    runTests('tests/browser');
    if (findFirefox()) runInFirefox(IN_FIREFOX_TOO);
    else if (process.env.FAULTLINE_NO_SKIPS) stop('Firefox is missing, and FAULTLINE_NO_SKIPS is set.');
    else console.log('Skipped the tests in Firefox, which is neither on the PATH nor in $FIREFOX.');
  },
  firefox() {
    if (!findFirefox()) stop('Firefox is missing. Install it, or set FIREFOX to the path of the program.');
    commands.build();
    runInFirefox();
  },
  lint() {
    needComponent('rustfmt', 'fmt');
    needComponent('clippy', 'clippy');
    run('cargo', ['fmt', '--all', '--check']);
    for (const features of [[], ['--no-default-features']]) {
      run('cargo', ['clippy', '--workspace', '--all-targets', ...features, '--', '-D', 'warnings']);
    }
    buildModules(quick);
    tool('typescript/bin/tsc', []);
    tool('eslint/bin/eslint.js', ['--max-warnings', '0']);
    tool('prettier/bin/prettier.cjs', ['--check', '--log-level', 'warn', 'www', 'package', 'scripts', 'tests', '*.js']);
  },
};

setUp();
await commands[command]();
