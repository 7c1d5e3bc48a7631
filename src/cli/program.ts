import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { withoutUrlPasswords } from '../document/mask.ts';
import { defineCapture } from './definitions/capture.ts';
import { defineCloudAccess } from './definitions/cloud.ts';
import { defineDeployment } from './definitions/deployment.ts';
import { defineEditorSupport } from './definitions/editors.ts';
import { defineInit } from './definitions/init.ts';
import { defineInspection } from './definitions/inspection.ts';
import { defineInventory } from './definitions/inventory.ts';
import { defineOperations } from './definitions/operations.ts';
import { defineOtherToolsCommands } from './definitions/other-tools.ts';
import { defineReclass } from './definitions/reclass.ts';
import { defineRecordCommands } from './definitions/records.ts';
import { defineReports } from './definitions/reports.ts';
import { defineServe } from './definitions/serve.ts';
import { defineSourceTools } from './definitions/sources.ts';
import { defineState } from './definitions/state.ts';
import { defineTest } from './definitions/test.ts';
import { defineValidate } from './definitions/validate.ts';
import { writeResult } from './output/results.ts';

const FIRST_STEPS = `
To try it with no cloud:
  hearth init shop && cd shop
  hearth up --sandbox

"hearth COMMAND --help" lists a command's options.`;

/** Definitions hold only flags and help. Each action imports its code when it runs, so starting is quick. */
export function buildProgram(): Command {
  const program = new Command('hearth')
    .description('Runs OpenStack Heat templates with one command and no server.')
    .version(manifest.version)
    .addHelpText('after', FIRST_STEPS)
    .enablePositionalOptions()
    .showHelpAfterError('Add --help to see the usage.')
    .configureOutput({
      writeOut: writeResult,
      outputError: (text, write) => write(withoutUrlPasswords(text)),
    })
    .exitOverride();
  defineInit(program);
  defineValidate(program);
  defineTest(program);
  defineDeployment(program);
  defineInspection(program);
  defineOperations(program);
  defineCloudAccess(program);
  defineCapture(program);
  defineServe(program);
  defineState(program);
  defineInventory(program);
  defineReclass(program);
  defineSourceTools(program);
  defineReports(program);
  defineRecordCommands(program);
  defineEditorSupport(program);
  defineOtherToolsCommands(program);
  return program;
}
