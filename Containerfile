# This file has never been built. docs/install.md says what has been checked in its place.
FROM docker.io/library/node:24-trixie AS build
WORKDIR /source
COPY . .
RUN npm ci --ignore-scripts && npm run package -- --fast

FROM docker.io/library/debian:13-slim
RUN --mount=from=build,source=/source/packages,target=/packages \
    apt-get update && \
    apt-get install --yes --no-install-recommends ca-certificates git /packages/hearth_*.deb && \
    rm -rf /var/lib/apt/lists/*
USER hearth
ENV HEARTH_HOME=/var/lib/hearth
VOLUME /var/lib/hearth
WORKDIR /project
EXPOSE 8000 8004
ENTRYPOINT ["hearth"]
