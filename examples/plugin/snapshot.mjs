// A type that Heat does not have: a snapshot of a Cinder volume. docs/plugins.md explains it.

/** @typedef {{ id: string, status: string, size: number, metadata: Record<string, string> }} Snapshot */

const CINDER = { title: 'Cinder', types: ['block-storage', 'volumev3'], version: 'v3' };

/** @type {import('hearth/plugin').Plugin} */
export default function plugin({ defineResource, p, length, fail, unlessMissing }) {
  /**
   * @param {import('hearth/plugin').Context} context
   * @param {{ id: string }} self
   */
  async function read(context, { id }) {
    /** @type {{ snapshot: Snapshot } | undefined} */
    const answer = await unlessMissing(context.service(CINDER).get(['snapshots', id]));
    return answer?.snapshot;
  }

  const snapshot = defineResource({
    type: 'Example::Cinder::Snapshot',
    doc: 'A copy of a volume at one moment.',
    properties: {
      volume_id: p.string({ required: true, doc: 'The volume to copy.' }),
      name: p.string({ onChange: 'update', constraints: [length(1, 255)], doc: 'Generated when absent.' }),
    },
    read,
    attributes: {
      size: { doc: 'In GiB.', live: ({ size }) => size },
    },
    holdsData: () => true,

    async create(context, { volume_id, name = context.physicalName() }) {
      const fields = { volume_id, name, force: true, metadata: { hearth: context.token } };
      /** @type {{ snapshot: Snapshot }} */
      const answer = await context.service(CINDER).post(['snapshots'], { snapshot: fields });
      return answer.snapshot.id;
    },

    async find(context, { volume_id }) {
      /** @type {Snapshot[]} */
      const all = await context
        .service(CINDER)
        .list(['snapshots', 'detail'], 'snapshots', { query: { volume_id } });
      return all.filter(({ metadata }) => metadata.hearth === context.token).map(({ id }) => id);
    },

    async finish(context, self) {
      await context.waitFor(async () => {
        const { status = 'gone' } = (await read(context, self)) ?? {};
        if (status === 'error' || status === 'gone') fail(`The snapshot's status is "${status}".`);
        return status === 'available';
      });
    },

    async update(context, { id, props: { name = context.physicalName() } }) {
      await context.service(CINDER).put(['snapshots', id], { snapshot: { name } });
    },

    async delete(context, self) {
      const isSettled = async () =>
        !['creating', 'deleting'].includes((await read(context, self))?.status ?? '');
      await context.waitFor(isSettled);
      await unlessMissing(context.service(CINDER).delete(['snapshots', self.id]));
      await context.waitFor(isSettled);
      if (await read(context, self)) fail('Cinder could not delete the snapshot.');
    },
  });

  return [snapshot];
}
