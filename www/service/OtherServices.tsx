/** The ways from the Partners panel to the two that need a second service. */

import type { JSX } from 'preact';
import { panel } from '../panels/state';

export function OtherServices(): JSX.Element {
  return (
    <section class="card stack">
      <h3>With other services</h3>
      <div class="row wrap">
        <button type="button" title="Check whether a new service may join" onClick={() => (panel.value = 'admission')}>
          Admit a service
        </button>
        <button type="button" title="For a service whose messages do not fit" onClick={() => (panel.value = 'adapter')}>
          Build an adapter
        </button>
      </div>
    </section>
  );
}
