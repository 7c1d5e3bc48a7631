import { expect, test } from 'vitest';
import { createWorld } from '../support/world.ts';
import { convert } from './support.ts';

const TEMPLATE = `AWSTemplateFormatVersion: '2010-09-09'
Parameters:
  Stage: {Type: String, AllowedValues: [test, live], Default: test}
  Password: {Type: String, NoEcho: 'true', MinLength: '4'}
  Servers: {Type: CommaDelimitedList, Default: '10.206.0.2,10.206.0.3'}
Mappings:
  Stages:
    test: {Range: 10.206.1.0/24, Flavor: m1.tiny}
    live: {Range: 10.206.2.0/24, Flavor: m1.small}
Conditions:
  IsLive: {'Fn::Equals': [{Ref: Stage}, live]}
Resources:
  network:
    Type: OS::Neutron::Net
    Properties:
      name: {'Fn::Join': ['-', [{Ref: 'AWS::StackName'}, {'Fn::If': [IsLive, live, net]}]]}
  subnet:
    Type: OS::Neutron::Subnet
    Properties:
      network_id: {Ref: network}
      cidr: {'Fn::FindInMap': [Stages, {Ref: Stage}, Range]}
      dns_nameservers: [{'Fn::Select': ['1', {Ref: Servers}]}]
  port:
    Type: OS::Neutron::Port
    DependsOn: subnet
    Properties: {network_id: {Ref: network}}
  spare:
    Type: OS::Neutron::Port
    Condition: IsLive
    Properties: {network_id: {Ref: network}}
  server:
    Type: OS::Nova::Server
    DeletionPolicy: Delete
    Metadata: {stack: {Ref: 'AWS::StackId'}, region: {Ref: 'AWS::Region'}}
    Properties:
      image: cirros
      flavor: {'Fn::FindInMap': [Stages, {Ref: Stage}, Flavor]}
      networks: [{port: {Ref: port}}]
      user_data_format: RAW
      user_data:
        Fn::Base64:
          Fn::Replace:
          - $address: {'Fn::Select': [ip_address, {'Fn::Select': ['0', {'Fn::GetAtt': [port, fixed_ips]}]}]}
            $password: {Ref: Password}
          - |
            #!/bin/sh
            echo $address $password
Outputs:
  Octet:
    Value:
      Fn::Select:
      - 2
      - Fn::Split: ['.', {'Fn::GetAtt': [subnet, gateway_ip]}]
`;

test('a deployed template has nothing to change once it is converted', async () => {
  const world = await createWorld();
  const name = 'convert-same';
  const options = { parameters: { Password: 'open-sesame' } };
  const { outputs } = await world.up(name, TEMPLATE, options);
  expect(outputs).toEqual({ Octet: '1' });

  for (const choices of [{}, { version: 'wallaby', renameDeprecated: true }]) {
    const { text } = convert(TEMPLATE, choices);
    expect(text).not.toMatch(/Fn::|Ref:/);
    expect((await world.plan(name, text, options)).actions).toEqual({});
    expect((await world.up(name, text, options)).outputs).toEqual(outputs);
    expect(world.writes).toEqual([]);
  }
});
