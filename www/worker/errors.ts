/** The ways in which a call to the core ends without an answer, other than a breakdown. */

import type { Error as InputError, Position } from '../../pkg/faultline';

/** The core refused an input. */
export class Refusal extends Error {
  readonly position: Position | undefined;

  constructor({ message, position }: InputError) {
    super(message);
    this.position = position;
  }
}

/** The user stopped the call, or the model changed under it. */
export class Cancelled extends Error {}
