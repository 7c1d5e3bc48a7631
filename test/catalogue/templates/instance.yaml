HeatTemplateFormatVersion: '2012-12-12'
Description: An instance with a security group, an address and a volume. Model-written.
Parameters:
  KeyName: {Type: String}
Resources:
  Vpc: {Type: 'AWS::EC2::VPC'}
  Range: {Type: 'AWS::EC2::Subnet', Properties: {VpcId: {Ref: Vpc}, CidrBlock: 10.31.0.0/24}}
  Group:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: Web and ping
      SecurityGroupIngress:
        - {IpProtocol: icmp, FromPort: '-1', ToPort: '-1', CidrIp: 0.0.0.0/0}
        - {IpProtocol: tcp, FromPort: '80', ToPort: '80', CidrIp: 0.0.0.0/0}
  Interface:
    Type: AWS::EC2::NetworkInterface
    Properties: {SubnetId: {Ref: Range}, GroupSet: [{Ref: Group}]}
  Web:
    Type: AWS::EC2::Instance
    Properties: {ImageId: cirros, InstanceType: m1.nano, KeyName: {Ref: KeyName}, NetworkInterfaces: [{Ref: Interface}]}
  Address: {Type: 'AWS::EC2::EIP'}
  Disk: {Type: 'AWS::EC2::Volume', Properties: {AvailabilityZone: nova, Size: 1, Tags: [{Key: Use, Value: data}]}}
  Mount:
    Type: AWS::EC2::VolumeAttachment
    Properties: {InstanceId: {Ref: Web}, VolumeId: {Ref: Disk}, Device: /dev/vdc}
Outputs:
  Address: {Value: {Ref: Address}}
