// Builds the modules into pkg/ and the site into dist/.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TARGET } from './setup.js';
import { output, root, run, tool } from './shell.js';

function buildInto(folder, features, quick) {
  run('cargo', ['build', '-p', 'faultline-wasm', ...features, '--target', TARGET, '--profile', quick ? 'dev' : 'wasm']);
  const metadata = JSON.parse(output('cargo', ['metadata', '--no-deps', '--format-version', '1']));
  const built = join(metadata.target_directory, TARGET, quick ? 'debug' : 'wasm', 'faultline_wasm.wasm');
  run('cargo', ['run', '--quiet', '-p', 'faultline-bindgen', '--', built, folder]);
  // Higher levels take ten times as long, and what they save, gzip saves too.
  const module = `${folder}/faultline_bg.wasm`;
  if (!quick) tool('binaryen/bin/wasm-opt', ['-O1', '--strip-debug', module, '-o', module]);
}

/** Changes with anything that the modules are built from. */
function digest(quick) {
  const crates = readdirSync(join(root, 'crate'))
    .filter((name) => !['cli', 'models'].includes(name))
    .map((name) => `crate/${name}`);
  const sources = crates.flatMap((crate) =>
    readdirSync(join(root, crate, 'src'), { recursive: true }).map((path) => `${crate}/src/${path}`),
  );
  const settings = [
    'Cargo.toml',
    'Cargo.lock',
    '.cargo/config.toml',
    'scripts/build.js',
    ...crates.map((crate) => `${crate}/Cargo.toml`),
  ];
  const hash = createHash('sha256').update(`${quick} ${output('rustc', ['--version'])}`);
  const files = [...sources, ...settings].sort().filter((path) => statSync(join(root, path)).isFile());
  return files.reduce((hash, path) => hash.update(path).update(readFileSync(join(root, path))), hash).digest('hex');
}

/** A quick module is much larger than the shipped one, and builds in seconds. It stands in for the lean one too. */
export function buildModules(quick) {
  const [stamp, current] = [join(root, 'pkg/.sources'), digest(quick)];
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === current && existsSync(join(root, 'pkg/lean'))) return;
  rmSync(stamp, { force: true });
  buildInto('pkg', [], quick);
  buildInto('pkg/lean', quick ? [] : ['--no-default-features'], quick);
  writeFileSync(stamp, current);
}

export function buildSite() {
  for (const mode of ['production', 'standalone', 'offline'])
    tool('vite/bin/vite.js', ['build', '--mode', mode, '--logLevel', 'warn']);
}
