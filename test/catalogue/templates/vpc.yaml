HeatTemplateFormatVersion: '2012-12-12'
Description: A VPC with a routed subnet and an interface. Model-written.
# It has no VPCGatewayAttachment, which Heat 19 cannot create beside a route table.
Resources:
  Vpc: {Type: 'AWS::EC2::VPC', Properties: {CidrBlock: 10.30.0.0/16}}
  Inner: {Type: 'AWS::EC2::Subnet', Properties: {VpcId: {Ref: Vpc}, CidrBlock: 10.30.0.0/24}}
  Outer: {Type: 'AWS::EC2::Subnet', Properties: {VpcId: {Ref: Vpc}, CidrBlock: 10.30.1.0/24, AvailabilityZone: a}}
  Table: {Type: 'AWS::EC2::RouteTable', Properties: {VpcId: {Ref: Vpc}}}
  Routing:
    Type: AWS::EC2::SubnetRouteTableAssociation
    Properties: {RouteTableId: {Ref: Table}, SubnetId: {Ref: Outer}}
  Interface: {Type: 'AWS::EC2::NetworkInterface', Properties: {SubnetId: {Ref: Inner}}}
Outputs:
  Zone: {Value: {'Fn::GetAtt': [Outer, AvailabilityZone]}}
  Address: {Value: {'Fn::GetAtt': [Interface, PrivateIpAddress]}}
