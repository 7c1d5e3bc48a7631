"""A Magnum driver whose clusters have no servers. An image selects it with os_distro=lab."""
from magnum.drivers.common import driver


class Driver(driver.Driver):
    provides = [{'server_type': 'vm', 'os': 'lab', 'coe': 'kubernetes'}]

    def update_cluster_status(self, context, cluster, use_admin_ctx=False):
        """Ends whatever is in progress. The conductor calls this every ten seconds."""
        status = cluster.status.replace('IN_PROGRESS', 'COMPLETE')
        if status == 'CREATE_COMPLETE' and 'lab_failure' in cluster.labels:
            status, cluster.status_reason = 'CREATE_FAILED', cluster.labels['lab_failure']
        for group in cluster.nodegroups:
            first = 10 if group.role == 'master' else 100
            group.node_addresses = ['192.0.2.%d' % (first + index) for index in range(group.node_count)]
            group.status = status
            group.save()
        cluster.api_address = 'https://192.0.2.10:6443'
        cluster.status = status
        cluster.save()

    def _do_nothing(self, *args, **kwargs):
        pass

    create_cluster = update_cluster = upgrade_cluster = resize_cluster = delete_cluster = _do_nothing
    create_nodegroup = update_nodegroup = delete_nodegroup = _do_nothing
    create_federation = update_federation = delete_federation = _do_nothing
