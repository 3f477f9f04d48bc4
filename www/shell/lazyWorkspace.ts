import { lazy } from '../ui/lazy';

/** All that shows a model. Its code is fetched apart from that of the start page. */
export const Workspace = lazy(async () => {
  const { startWorkspace, WorkspaceView } = await import('./Workspace');
  startWorkspace();
  return WorkspaceView;
});
