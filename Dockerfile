# `greenroom serve`, with its data in the volume /data.
#
#   docker build --tag greenroom .
#   docker run --detach --init --stop-timeout 30 --publish 127.0.0.1:4747:4747 --volume greenroom:/data greenroom

FROM node:24-slim AS build
WORKDIR /source
COPY . .
RUN npx -y pnpm@10.34.11 install --frozen-lockfile --ignore-scripts --filter greenroom \
  && npx -y pnpm@10.34.11 --config.verify-deps-before-run=false pack --out greenroom.tgz

FROM node:24-slim
# The optional libraries that your configuration needs, such as "discord.js" or "pg pg-boss".
ARG PACKAGES=""
WORKDIR /app
COPY --from=build /source/greenroom.tgz ./
# hadolint ignore=DL3016,SC2086
RUN echo '{ "private": true, "type": "module" }' > package.json \
  && npm install --no-audit --no-fund ./greenroom.tgz $PACKAGES \
  && npm cache clean --force \
  && install --directory --owner node --group node --mode 700 /data
# On a large machine, Node would let 128 MiB of new objects pile up.
ENV NODE_ENV=production NODE_OPTIONS=--max-semi-space-size=16 PATH=/app/node_modules/.bin:$PATH

# The image's `node` user, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
VOLUME /data
EXPOSE 4747
HEALTHCHECK --start-period=30s --timeout=5s \
  CMD ["node", "--eval", "fetch('http://127.0.0.1:4747/api/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
# With no shell or npm in between, SIGTERM reaches the server, which finishes the turns under way.
ENTRYPOINT ["greenroom", "serve", "--host", "0.0.0.0", "--data", "/data"]
