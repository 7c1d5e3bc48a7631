import {
  type Capture,
  type Fields,
  listUnderEach,
  type RestObject,
  type Sketch,
  type Survey,
} from '../kit/index.ts';
import { healthMonitors, membersOf, type OctaviaObject, rulesOf } from './api.ts';

const POLICY = 'OS::Octavia::L7Policy';

/** How the cloud provider of Kubernetes names the load balancers of its services. */
const KUBERNETES_NAME = /^kube_(service|ingress)_/;

const NO_TLS_OPTIONS = { tls_ciphers: null, tls_versions: null, alpn_protocols: null };

export const balancerCapture: Capture<OctaviaObject> = {
  usual: { additional_vips: [], vip_qos_policy_id: null },
  sketch: ({ name, vip_address, vip_subnet_id, vip_port_id }, survey) => ({
    managedBy: KUBERNETES_NAME.test(name ?? '') ? 'Kubernetes' : undefined,
    comesWith: { [String(vip_port_id)]: 'vip_port_id' },
    properties: { vip_address: survey.isCaptured(String(vip_subnet_id)) ? vip_address : undefined },
  }),
};

export const listenerCapture: Capture<OctaviaObject> = {
  usual: {
    ...NO_TLS_OPTIONS,
    insert_headers: {},
    client_authentication: 'NONE',
    timeout_client_data: 50_000,
    timeout_member_connect: 5000,
    timeout_member_data: 50_000,
    timeout_tcp_inspect: 0,
  },
  sketch: ({ loadbalancers }) => under('loadbalancer', loadbalancers),
};

export const poolCapture: Capture<OctaviaObject> = {
  usual: { ...NO_TLS_OPTIONS, tls_container_ref: null, ca_tls_container_ref: null },
  // Several listeners can share a pool, so each listener names its pool, and not the other way round.
  sketch: ({ loadbalancers }) => under('loadbalancer', loadbalancers, { listener: undefined }),
};

export const memberCapture: Capture<OctaviaObject> = {
  list: async (survey) =>
    listUnderEach(await having(survey, 'OS::Octavia::Pool', 'members'), 'pool', ({ id }) =>
      membersOf(id).list(survey.cloud),
    ),
  usual: { backup: false },
  sketch: ({ pool }) => ({ belongsTo: String(pool) }),
};

export const monitorCapture: Capture<OctaviaObject> = {
  list: ({ cloud }) => healthMonitors.list(cloud, { project_id: cloud.identity.projectId }),
  usual: { http_method: 'GET', url_path: '/', expected_codes: '200', max_retries_down: 3, domain_name: null },
  sketch: ({ pools }) => under('pool', pools as readonly RestObject[]),
};

export const policyCapture: Capture<OctaviaObject> = {
  usual: { redirect_http_code: 302 },
  async sketch({ listener_id, position }, survey) {
    const siblings = await survey.where<OctaviaObject>(POLICY, 'listener_id', listener_id);
    return {
      belongsTo: String(listener_id),
      // Octavia closes gaps between positions, so the policies must be made in order.
      dependsOn: siblings.find((other) => other.position === Number(position) - 1)?.id,
      properties: { position: siblings.length > 1 ? position : undefined },
    };
  },
};

export const policyRuleCapture: Capture<OctaviaObject> = {
  list: async (survey) =>
    listUnderEach(await having(survey, POLICY, 'rules'), 'l7policy', ({ id }) =>
      rulesOf(id).list(survey.cloud),
    ),
  sketch: ({ l7policy }) => ({ belongsTo: String(l7policy) }),
};

/** The sketch of a part that shows its one parent in a list. */
function under(property: string, parents: readonly RestObject[] | undefined, rest: Fields = {}): Sketch {
  const parent = parents?.[0]?.id;
  return { belongsTo: parent, properties: { [property]: parent, ...rest } };
}

async function having(survey: Survey, type: string, parts: string): Promise<OctaviaObject[]> {
  return (await survey.all<OctaviaObject>(type)).filter((live) => (live[parts] as unknown[]).length > 0);
}
