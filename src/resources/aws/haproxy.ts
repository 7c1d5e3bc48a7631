import type { BalancerProps } from './load-balancer-schema.ts';

type Listener = BalancerProps['Listeners'][number];

const TARGET = /^(HTTP|TCP):(\d+)(\/[\w./~%?&=-]*)?$/i;

/** A placeholder for an instance's address in the script, replaced once the address is known. */
export function addressMark(index: number): string {
  return `<address ${index}>`;
}

/** The script that the load balancer's server runs at its first boot. */
export function haproxyScript({ Listeners, HealthCheck }: BalancerProps, instances: number): string {
  return [
    '#!/bin/sh -e',
    'command -v haproxy || yum -y install haproxy || { apt-get update && apt-get -y install haproxy; }',
    "cat >/etc/haproxy/haproxy.cfg <<'END'",
    'defaults',
    ...['connect 5s', 'client 50s', 'server 50s'].map((limit) => `  timeout ${limit}`),
    ...Listeners.flatMap((listener) => sectionOf(listener, HealthCheck, instances)),
    'END',
    'systemctl enable haproxy',
    'systemctl restart haproxy',
    '',
  ].join('\n');
}

function sectionOf(listener: Listener, check: BalancerProps['HealthCheck'], instances: number): string[] {
  const { LoadBalancerPort, InstancePort, Protocol } = listener;
  const [, probe, port = InstancePort, path = '/'] = TARGET.exec(check?.Target ?? '') ?? [];
  const probing = check
    ? ` check port ${port} inter ${check.Interval}s rise ${check.HealthyThreshold} fall ${check.UnhealthyThreshold}`
    : '';
  const settings = [
    `bind :${LoadBalancerPort}`,
    `mode ${Protocol.toLowerCase()}`,
    Protocol === 'HTTP' && 'option forwardfor',
    probe?.toUpperCase() === 'HTTP' && `option httpchk GET ${path}`,
    check && `timeout check ${check.Timeout}s`,
    ...Array.from(
      { length: instances },
      (_, index) => `server instance${index} ${addressMark(index)}:${InstancePort}${probing}`,
    ),
  ];
  return [`listen port${LoadBalancerPort}`, ...settings.flatMap((line) => (line ? `  ${line}` : []))];
}
