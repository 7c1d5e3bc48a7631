#!/bin/sh
echo 'DATABASE_HOST=<%database%>' > /etc/web.conf
