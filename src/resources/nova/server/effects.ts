import type { ChangeEffect } from '../../kit/index.ts';

export const RESIZES: ChangeEffect = {
  effect: 'update',
  note: 'resizes the server, which restarts it',
  restarts: true,
};

export const REBUILDS: ChangeEffect = {
  effect: 'update',
  note: 'rebuilds the server, which erases its root disk',
  erases: 'root-disk',
  restarts: true,
};
