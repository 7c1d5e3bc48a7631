import { fetched, type Probe, type Stack } from '../table.ts';

/** Any bytes make a raw image, so the lab's Keystone serves as the download. */
const base = { location: 'http://127.0.0.1:15000/v3', disk_format: 'raw', container_format: 'bare' };
const MEMBER = '0123456789abcdef0123456789abcdef';

async function read(probe: Probe) {
  const image = await fetched('image', 'images/:id')(probe);
  const members =
    image?.visibility === 'shared' ? await fetched('image', 'images/:id/members', 'members')(probe) : [];
  return image && { hw_disk_bus: null, ...image, members };
}

export const stacks: Stack[] = [
  {
    title: 'Glance',
    rows: {
      image: {
        type: 'OS::Glance::WebImage',
        base,
        read,
        steps: [
          {
            set: {
              tags: ['red'],
              extra_properties: { hw_disk_bus: 'scsi' },
              visibility: 'shared',
              members: [MEMBER],
            },
            shows: { status: 'active', tags: ['red'], hw_disk_bus: 'scsi', members: [{ member_id: MEMBER }] },
          },
          {
            set: { os_distro: 'debian', active: false },
            shows: {
              status: 'deactivated',
              tags: [],
              hw_disk_bus: null,
              os_distro: 'debian',
              visibility: 'private',
            },
          },
          { set: { visibility: 'shared' }, shows: { status: 'active', members: [] } },
        ],
      },
      old_image: {
        type: 'OS::Glance::Image',
        base,
        read,
        steps: [
          { set: { architecture: 'x86_64' }, shows: { status: 'active', architecture: 'x86_64' } },
          { set: { min_ram: 64 }, shows: { min_ram: 64 }, replaced: true },
        ],
      },
    },
  },
];
