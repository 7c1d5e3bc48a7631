import { expect, test } from 'vitest';
import { toJson } from '../../src/document/index.ts';
import { readOutputs } from '../../src/operations/index.ts';
import { createWorld } from '../support/world.ts';

const TEMPLATE = `
heat_template_version: wallaby
resources:
  far:
    type: OS::Heat::Stack
    properties:
      context: {region_name: Far}
      template: '{"heat_template_version": "wallaby", "parameters": {"numbers": {"type": "json"}}}'
      parameters: {numbers: [9007199254740993, 1.0]}
outputs:
  echo: {value: {get_attr: [far, outputs, echo]}}
`;

/** Adds a region whose orchestration service gives a stack's parameter `numbers` back as an output. */
function withEchoingRegion(transport) {
  const root = 'http://far.invalid/v1/project';
  const answer = (body) => ({ status: 200, headers: { 'content-type': 'application/json' }, body });
  let numbers = 'null';
  return async (request) => {
    if (!request.url.startsWith(root)) {
      const response = await transport(request);
      if (!request.url.endsWith('/auth/tokens')) return response;
      const { token } = JSON.parse(response.body);
      const endpoints = [{ interface: 'public', region: 'Far', region_id: 'Far', url: root }];
      token.catalog.push({ type: 'orchestration', name: 'heat', endpoints });
      return { ...response, body: JSON.stringify({ token }) };
    }
    if (request.method === 'POST') numbers = /"numbers": ?(\[.*?\])/.exec(request.body)[1];
    const outputs = `[{"output_key": "echo", "output_value": ${numbers}}]`;
    return answer(`{"stack": {"id": "1", "stack_status": "CREATE_COMPLETE", "outputs": ${outputs}}}`);
  };
}

test('numbers keep their type and digits on the way to a remote stack and back', async () => {
  const world = await createWorld();
  Object.assign(world, { transport: withEchoingRegion(world.transport) });
  await world.up('s', TEMPLATE);
  const [echo] = await world.command((session) => readOutputs(session, 's'));
  expect(toJson(echo.value)).toBe('[9007199254740993, 1.0]');
});
