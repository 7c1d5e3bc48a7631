import { describeResource, oneOf, p, pattern, type ResourceType, range } from '../kit/index.ts';

const host = describeResource({
  type: 'OS::Blazar::Host',
  doc: 'Adds a compute host to those that can be reserved.',
  properties: {
    name: p.string({ required: true }),
    extra_capability: p.map(),
  },
  attributes: {
    hypervisor_hostname: { type: 'string' },
    hypervisor_type: { type: 'string' },
    hypervisor_version: { type: 'integer' },
    vcpus: { type: 'integer' },
    cpu_info: { type: 'map' },
    memory_mb: { type: 'integer' },
    local_gb: { type: 'integer' },
    service_name: { type: 'string' },
    reservable: { type: 'boolean' },
    status: { type: 'string' },
    trust_id: { type: 'string' },
    extra_capability: { type: 'map' },
    created_at: { type: 'string' },
    updated_at: { type: 'string' },
  },
});

const lease = describeResource({
  type: 'OS::Blazar::Lease',
  doc: 'Reserves hosts or instances for a period.',
  properties: {
    name: p.string({ required: true }),
    start_date: p.string({ required: true, constraints: [pattern('\\d{4}-\\d{2}-\\d{2}\\s\\d{2}:\\d{2}')] }),
    end_date: p.string({ required: true, constraints: [pattern('\\d{4}-\\d{2}-\\d{2}\\s\\d{2}:\\d{2}')] }),
    before_end_date: p.string({ constraints: [pattern('\\d{4}-\\d{2}-\\d{2}\\s\\d{2}:\\d{2}')] }),
    reservations: p.listOf(
      p.record({
        resource_type: p.string({
          required: true,
          constraints: [oneOf('virtual:instance', 'physical:host')],
        }),
        min: p.integer({ constraints: [range(1)] }),
        max: p.integer({ constraints: [range(1)] }),
        hypervisor_properties: p.string(),
        resource_properties: p.string(),
        before_end: p.string({ default: 'default', constraints: [oneOf('default', 'snapshot')] }),
        amount: p.integer({ constraints: [range(0, 2147483647)] }),
        vcpus: p.integer({ constraints: [range(0, 2147483647)] }),
        memory_mb: p.integer({ constraints: [range(0, 2147483647)] }),
        disk_gb: p.integer({ constraints: [range(0, 2147483647)] }),
        affinity: p.boolean({ default: false }),
      }),
      { required: true },
    ),
    events: p.listOf(
      p.record({ event_type: p.string({ required: true }), time: p.string({ required: true }) }),
      { default: [] },
    ),
  },
  attributes: {
    name: { type: 'string' },
    start_date: { type: 'string' },
    end_date: { type: 'string' },
    created_at: { type: 'string' },
    updated_at: { type: 'string' },
    status: { type: 'string' },
    degraded: { type: 'boolean' },
    user_id: { type: 'string' },
    project_id: { type: 'string' },
    trust_id: { type: 'string' },
    reservations: { type: 'list' },
    events: { type: 'list' },
  },
});

export const types: readonly ResourceType[] = [host, lease];
