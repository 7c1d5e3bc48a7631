"""A VPNaaS driver with no agent, whose tunnels carry nothing."""
from neutron_lib.db import api as db_api
from neutron_vpnaas.db.vpn import vpn_models
from neutron_vpnaas.services.vpn import service_drivers


class Driver(service_drivers.VpnDriver):
    service_type = 'ipsec'

    def create_ipsec_site_connection(self, context, connection):
        """As with the real agent, a service stays PENDING_CREATE until it has a connection."""
        with db_api.CONTEXT_WRITER.using(context):
            context.session.get(vpn_models.VPNService, connection['vpnservice_id']).status = 'ACTIVE'
            # No peer answers.
            context.session.get(vpn_models.IPsecSiteConnection, connection['id']).status = 'DOWN'

    def _do_nothing(self, *args):
        pass

    create_vpnservice = update_vpnservice = delete_vpnservice = _do_nothing
    update_ipsec_site_connection = delete_ipsec_site_connection = _do_nothing
