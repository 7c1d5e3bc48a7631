/** The words that differ between the two formats. A flag chooses; the input is never inspected. */
export interface Spelling {
  readonly versionKey: string;
  readonly version: string;
  readonly description: string;
  readonly parameters: string;
  readonly resources: string;
  readonly outputs: string;
  readonly type: string;
  readonly properties: string;
  readonly metadata: string;
  readonly dependsOn: string;
  readonly getParam: string;
  readonly getResource: string;
  readonly getAttr: string;
}

export const CFN: Spelling = {
  versionKey: 'HeatTemplateFormatVersion',
  version: '2012-12-12',
  description: 'Description',
  parameters: 'Parameters',
  resources: 'Resources',
  outputs: 'Outputs',
  type: 'Type',
  properties: 'Properties',
  metadata: 'Metadata',
  dependsOn: 'DependsOn',
  getParam: 'Ref',
  getResource: 'Ref',
  getAttr: 'Fn::GetAtt',
};

export const HOT: Spelling = {
  versionKey: 'heat_template_version',
  version: '2014-10-16',
  description: 'description',
  parameters: 'parameters',
  resources: 'resources',
  outputs: 'outputs',
  type: 'type',
  properties: 'properties',
  metadata: 'metadata',
  dependsOn: 'depends_on',
  getParam: 'get_param',
  getResource: 'get_resource',
  getAttr: 'get_attr',
};
