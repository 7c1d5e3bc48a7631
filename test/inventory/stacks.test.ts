import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { dict, toPlain } from '../../src/document/index.ts';
import { openInventory } from '../../src/inventory/index.ts';
import { withNodeParameters, writeOutputs } from '../../src/operations/inventory.ts';
import { createWorld, inputsOf } from '../support/world.ts';
import { modelWith, nodeInfo } from './support.ts';

const VAULT = {
  parameters: { password: { type: 'string', hidden: true }, own: { type: 'string', hidden: true } },
  outputs: {
    login: { value: { user: 'root', password: { get_param: 'password' } } },
    script: { value: ['echo ${HOME} $[1]'] },
  },
};

async function setUp(values: object) {
  const world = await createWorld();
  await world.up('vault', VAULT, { parameters: { password: 'open-sesame', own: 'from-the-model' } });
  const root = modelWith({
    'classes/out.yml': '',
    'nodes/n.yml': JSON.stringify({
      classes: ['out'],
      parameters: { _param: values, later: '${_param:script}' },
    }),
  });
  const place = { inventory: openInventory({ inventory_base_uri: root }), key: '_param' };
  const parametersFor = async (parameters: object, given = dict({})) => {
    const inputs = { ...inputsOf({ parameters }), parameters: given };
    return toPlain((await withNodeParameters(await world.session(), inputs, place, 'n', given)).parameters);
  };
  return { world, root, place, parametersFor };
}

describe('a model and its stacks', () => {
  it('gives a template the parameters that it declares, and the command line wins', async () => {
    const { parametersFor } = await setUp({ size: 2, names: ['${_param:size}'], flavor: 'a', other: 1 });
    const declared = {
      size: { type: 'number' },
      names: { type: 'json' },
      flavor: { type: 'string' },
      absent: { type: 'string' },
    };
    expect(await parametersFor(declared, dict({ flavor: 'b' }))).toEqual({
      size: 2,
      names: [2],
      flavor: 'b',
    });
  });

  it("resolves another stack's secrets, for hidden parameters only", async () => {
    const { parametersFor } = await setUp({
      login: '?{stack:vault/outputs/login}',
      url: 'db://?{stack:vault/parameters/password}@host',
      gone: '?{stack:vault/outputs/gone}',
    });
    expect(
      await parametersFor({ login: { type: 'json', hidden: true }, url: { type: 'string', hidden: true } }),
    ).toEqual({
      login: { user: 'root', password: 'open-sesame' },
      url: 'db://open-sesame@host',
    });
    await expect(parametersFor({ url: { type: 'string' } })).rejects.toThrow('which is not hidden');
    await expect(parametersFor({ gone: { type: 'string', hidden: true } })).rejects.toThrow(
      'has no value for it',
    );
  });

  it('writes outputs as data and secrets as references, and leaves a hidden value that the model sets', async () => {
    const { world, root, place } = await setUp({ own: 'from-the-model' });
    await writeOutputs(await world.session(), 'vault', place, 'out');
    const written = readFileSync(join(root, 'classes/out.yml'), 'utf8');
    expect((await nodeInfo({ 'nodes/n.yml': written })).json().parameters._param).toEqual({
      password: '?{stack:vault/parameters/password}',
      login: '?{stack:vault/outputs/login}',
      script: ['echo ${HOME} $[1]'],
    });
  });
});
