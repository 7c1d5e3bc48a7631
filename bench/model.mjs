// Writes a reclass model in the usual three layers: services, the systems that combine them, and a cluster.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';

const SERVICES = 60;
const OPTIONS = 12;

/** How many of the services each role runs. */
const ROLES = { controller: SERVICES, monitor: 20, compute: 10 };
const ROLES_OF_TEN_NODES = ['controller', 'monitor', ...Array(8).fill('compute')];

export const CONTROLLER = 'controller0';

const numbered = (count, item) => Array.from({ length: count }, (_, index) => item(index));

function serviceClass(name) {
  const options = numbered(OPTIONS, (index) => [
    `option${index}`,
    index % 3 ? index : `\${_param:${name}_port}`,
  ]);
  const server = {
    bind: { address: '${_param:address}', port: `\${_param:${name}_port}` },
    url: `https://\${_param:fqdn}:\${_param:${name}_port}/`,
    options: Object.fromEntries(options),
  };
  return { applications: [name], parameters: { [name]: { server }, packages: [name] } };
}

function systemClass(name, port) {
  const parameters = {
    _param: { [`${name}_port`]: port },
    [name]: { server: { options: { option1: 'tuned' } } },
    checks: { [name]: { url: `\${${name}:server:url}` } },
  };
  return { classes: [`service.${name}`], parameters };
}

export function writeModel(nodes, folder) {
  function write(path, content) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), stringify(content));
  }

  const services = numbered(SERVICES, (index) => `app${index}`);
  for (const [index, name] of services.entries()) {
    write(`classes/service/${name}.yml`, serviceClass(name));
    write(`classes/system/${name}.yml`, systemClass(name, 8000 + index));
  }
  const _param = { domain: 'example.test', fqdn: '${_param:host}.${_param:domain}' };
  write('classes/cluster/common.yml', { parameters: { _param } });
  for (const [role, count] of Object.entries(ROLES)) {
    const systems = services.slice(0, count).map((name) => `system.${name}`);
    write(`classes/cluster/${role}.yml`, { classes: [...systems, 'cluster.common'] });
  }
  for (let index = 0; index < nodes; index++) {
    const role = ROLES_OF_TEN_NODES[index % ROLES_OF_TEN_NODES.length];
    const _param = {
      host: `${role}${index}`,
      address: `10.0.${Math.floor(index / 250)}.${(index % 250) + 1}`,
    };
    write(`nodes/${_param.host}.yml`, { classes: [`cluster.${role}`], parameters: { _param } });
  }
}
