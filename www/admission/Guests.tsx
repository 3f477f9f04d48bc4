/** The buttons that set files beside the open model, and take them away. */

import type { JSX } from 'preact';
import { addGuests, type Host, removeGuest } from '../panels/guests';
import { Icon, IconButton } from '../ui/Icon';
import { pickFiles } from '../ui/pickFiles';

export function RemoveGuest({ host, name }: { host: Host; name: string }): JSX.Element {
  return <IconButton icon="trash" label={`Remove ${name}`} onClick={() => removeGuest(host, name)} />;
}

export function ChooseGuests(props: { host: Host; label: string; isPrimary: boolean }): JSX.Element {
  const choose = (): void => pickFiles((files) => addGuests(props.host, files));
  return (
    <button type="button" class={props.isPrimary ? 'primary' : ''} onClick={choose}>
      <Icon name="plus" /> {props.label}
    </button>
  );
}
