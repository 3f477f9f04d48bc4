import { Connection } from '../worker/connection';
import { Cancelled } from '../worker/errors';
import { endWithModel, model } from './model';

/**
 * A *lane* is a worker that always holds the current model, and starts at its first call. Its calls run one after
 * another, so each feature that may search for long has a lane of its own. A new model ends it: no answer about the
 * old one arrives after that.
 */
export function createLane(): Connection {
  const lane = new Connection(() => {
    const current = model.peek();
    if (!current) throw new Cancelled();
    endWithModel(lane);
    return current;
  });
  return lane;
}
