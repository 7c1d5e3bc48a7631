terraform {
  required_providers {
    openstack = { source = "registry.terraform.io/hashicorp/openstack" }
  }
}

provider "openstack" {
  use_octavia = true
}

data "openstack_networking_network_v2" "public" {
  name = "public"
}

resource "openstack_networking_network_v2" "lan" {
  name           = "shop-lan"
  admin_state_up = true
}

resource "openstack_networking_subnet_v2" "lan" {
  name       = "shop-lan"
  network_id = openstack_networking_network_v2.lan.id
  cidr       = "10.72.0.0/24"
}

resource "openstack_networking_router_v2" "edge" {
  name                = "shop-edge"
  external_network_id = data.openstack_networking_network_v2.public.id
}

resource "openstack_networking_router_interface_v2" "uplink" {
  router_id = openstack_networking_router_v2.edge.id
  subnet_id = openstack_networking_subnet_v2.lan.id
}

resource "openstack_networking_secgroup_v2" "firewall" {
  name = "shop-firewall"
}

resource "openstack_networking_secgroup_rule_v2" "https" {
  security_group_id = openstack_networking_secgroup_v2.firewall.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 443
  port_range_max    = 443
}

resource "openstack_compute_keypair_v2" "deploy" {
  name       = "shop-deploy"
  public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
}

resource "openstack_compute_instance_v2" "web" {
  count           = 2
  name            = "shop-web-${count.index}"
  image_name      = "cirros"
  flavor_name     = "m1.nano"
  key_pair        = openstack_compute_keypair_v2.deploy.name
  security_groups = [openstack_networking_secgroup_v2.firewall.name]
  admin_pass      = "never-in-the-template"

  network {
    uuid = openstack_networking_subnet_v2.lan.network_id
  }
}

data "openstack_networking_port_v2" "first" {
  device_id = openstack_compute_instance_v2.web[0].id
}

resource "openstack_networking_floatingip_v2" "entrance" {
  pool = "public"
}

resource "openstack_networking_floatingip_associate_v2" "entrance" {
  floating_ip = openstack_networking_floatingip_v2.entrance.address
  port_id     = data.openstack_networking_port_v2.first.id
  depends_on  = [openstack_networking_router_interface_v2.uplink]
}

resource "openstack_blockstorage_volume_v3" "uploads" {
  name = "shop-uploads"
  size = 1
}

resource "openstack_compute_volume_attach_v2" "uploads" {
  instance_id = openstack_compute_instance_v2.web[0].id
  volume_id   = openstack_blockstorage_volume_v3.uploads.id
}
