FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && rm -r dist/bench dist/chaos

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
RUN ln -s /app/dist/cli/main.js /usr/local/bin/paddle-ledger
# PADDLE_LEDGER_IMAGE makes DATABASE_URL required: a local database would die with the container.
ENV NODE_ENV=production PADDLE_LEDGER_IMAGE=true
USER node
EXPOSE 8080 8081
ENTRYPOINT ["paddle-ledger"]
CMD ["start"]
